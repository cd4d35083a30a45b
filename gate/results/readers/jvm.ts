import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { lstatIfPresent } from '../../../base/files.ts';
import { type CommandRun, succeeded } from '../../../base/process/shell.ts';
import type { Paths } from '../paths.ts';
import { extended, linesOf, type Recording, ReportBuilder, WHOLE_FILE } from '../recording.ts';
import type { Report } from '../report.ts';
import { readJunit } from './junit.ts';
import { statusIn } from './parts.ts';
import { filesBelow } from './walk.ts';

const MAVEN_REPORT = /^(.*?)\/?[^/]+\/(?:surefire|failsafe)-reports\/(?:[^/]+\/)?TEST-[^/]*\.xml$/;
const MAVEN_CUT_SHORT =
  /VM terminated without|There was (a timeout|an error) in the fork|^\[\w+\] .* \.* ?SKIPPED$|Skipped after failure/;
const GRADLE_CUT_SHORT =
  /Test Executor \d+.* (finished with non-zero exit|completed unexpectedly)|Could not complete execution/;
const GRADLE_REPORT = /^(.*?)\/?build\/test-results\/[^/]+\/TEST-[^/]*\.xml$/;
const COMPILER_ERROR =
  /^(?:\[ERROR\] |e: (?:file:\/\/)?)?(\/.+?\.(?:java|kt|groovy|scala)):(?:\[\d+,\d+\]|\d+: error:|\d+:\d+) /;

export async function readMaven({ folder, paths }: Recording): Promise<Report | undefined> {
  const report = new ReportBuilder('maven', paths);
  const { found, readable } = await addReports(report, MAVEN_REPORT, writtenDuring(folder), paths);
  const quiet = existsSync(join(folder, 'quiet'));
  let [cutShort, ended, tried] = [false, quiet, false];
  const errors = new CompilerErrors();
  for (const raw of linesOf(join(folder, 'output'))) {
    const line = raw.includes('\x1b') ? paths.text(raw) : raw;
    // When quiet, Maven does not say whether other modules were left.
    cutShort ||= MAVEN_CUT_SHORT.test(line) || (quiet && line.includes(' -rf :'));
    ended ||= /\] BUILD (SUCCESS|FAILURE)$/.test(line);
    tried ||= /\] No tests to run\.$| T E S T S$/.test(line);
    errors.read(line);
  }
  const status = statusIn(folder);
  if (status !== 0) errors.addTo(report);
  if (!found && !tried && !cutShort && report.tests.length === 0) return undefined;
  report.complete = readable && ended && !cutShort && status !== undefined;
  return report.build();
}

export async function readGradle({ folder, paths, output }: Recording): Promise<Report | undefined> {
  const report = new ReportBuilder('gradle', paths);
  const events = [...linesOf(join(folder, 'events'))].map((line) => line.split('\t'));
  const planned = events.filter(([event]) => event === 'planned');
  const started = events.filter(([event]) => event === 'started');
  if (planned.length + started.length === 0) return undefined;
  const written = writtenDuring(folder);
  let whole = !events.some(([event]) => event === 'cut');
  for (const [, , module = '', reports = '', failFast] of started) {
    const files = filesBelow(paths.onDisk(reports), () => false).filter((file) => /^TEST-.*\.xml$/.test(file));
    for (const file of files.sort().map((name) => paths.onDisk(join(reports, name)))) {
      if (written(file)) whole = (await addClasses(report, file, module, paths)) && whole;
    }
    if (failFast === 'true' && report.tests.some(({ status }) => status === 'failed')) whole = false;
  }
  const status = statusIn(folder);
  if (status !== 0) {
    const errors = new CompilerErrors();
    for (const line of output.split('\n')) errors.read(line);
    errors.addTo(report);
  }
  const allRan = status === 0 || existsSync(join(folder, 'went-on')) || started.length >= planned.length;
  report.complete = whole && allRan && status !== undefined && !GRADLE_CUT_SHORT.test(output);
  return report.build();
}

/** A script that names `./mvnw` or `./gradlew` passes our shims by, and leaves only the XML to go on. */
export async function readUnseenWrapper(since: number, run: CommandRun, paths: Paths): Promise<Report | undefined> {
  const written = (path: string): boolean => (lstatIfPresent(path)?.ctimeMs ?? 0) > since;
  for (const [runner, place, cutShort] of [
    ['maven', MAVEN_REPORT, MAVEN_CUT_SHORT],
    ['gradle', GRADLE_REPORT, GRADLE_CUT_SHORT],
  ] as const) {
    const report = new ReportBuilder(runner, paths);
    const { found, readable } = await addReports(report, place, written, paths);
    report.complete = readable && succeeded(run) && !cutShort.test(run.output);
    if (found) return report.build();
  }
  return undefined;
}

/** `place` matches a report's path, and captures its module's folder. */
async function addReports(report: ReportBuilder, place: RegExp, written: (path: string) => boolean, paths: Paths) {
  const enters = (path: string): boolean => !/^(node_modules|(test-)?classes|\..*)$/.test(basename(path));
  let [found, readable] = [false, true];
  for (const file of filesBelow(paths.outside, enters).sort()) {
    const module = place.exec(file)?.[1];
    // TestNG writes each result a second time.
    if (module === undefined || file.includes('/junitreports/') || !written(paths.onDisk(file))) continue;
    found = true;
    readable = (await addClasses(report, paths.onDisk(file), module, paths)) && readable;
  }
  return { found, readable };
}

/** Tells the files of this run from those that an earlier one left, or that a later one wrote. */
function writtenDuring(folder: string): (path: string) => boolean {
  const changed = (path: string): number | undefined => lstatIfPresent(path)?.ctimeMs;
  const from = changed(join(folder, 'begun')) ?? Number.POSITIVE_INFINITY;
  const to = changed(join(folder, 'status')) ?? Number.POSITIVE_INFINITY;
  return (path) => {
    const time = changed(path) ?? 0;
    return time > from && time <= to;
  };
}

/** Gives whether the file could be read. */
async function addClasses(report: ReportBuilder, path: string, module: string, paths: Paths): Promise<boolean> {
  const tests = await readJunit(path);
  const sources = new Map<string, string | undefined>();
  for (const { className = '', title, ...test } of tests ?? []) {
    // A class with a display name is known by the report's own name.
    if (!sources.has(className)) {
      const named = basename(path, '.xml').replace(/^TEST-/, '');
      sources.set(className, sourceOf(className, module, paths) ?? sourceOf(named, module, paths));
    }
    const file = sources.get(className);
    const owner = file ? className.replace(/^([a-z_]\w*\.)+/, '').replaceAll('$', ' > ') : className;
    report.add({ ...test, name: [owner, title].filter(Boolean).join(' > '), file: file ?? (module || '.') });
  }
  return tests !== undefined;
}

const LANGUAGES = { java: 'java', kotlin: 'kt', groovy: 'groovy', scala: 'scala' };

function sourceOf(className: string, module: string, paths: Paths): string | undefined {
  const stem = className.replace(/\$.*/, '').replaceAll('.', '/');
  const candidates = ['test', 'integrationTest', 'it'].flatMap((set) =>
    Object.entries(LANGUAGES).map(([language, extension]) =>
      join(module, 'src', set, language, `${stem}.${extension}`),
    ),
  );
  return candidates.find((file) => existsSync(paths.onDisk(file)));
}

class CompilerErrors {
  readonly #byFile = new Map<string, string>();

  read(line: string): void {
    const file = COMPILER_ERROR.exec(line)?.[1];
    const known = file && this.#byFile.get(file);
    if (file && !known?.includes(line)) this.#byFile.set(file, extended(known, line));
  }

  addTo(report: ReportBuilder): void {
    for (const [file, message] of this.#byFile) {
      report.add({ name: WHOLE_FILE, file, status: 'failed', failure: 'load', message });
    }
  }
}
