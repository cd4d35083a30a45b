import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../../../base/files.ts';
import type { Paths } from '../paths.ts';
import { extended, firstLineOf, linesOf, objectsOf, type Recording, ReportBuilder, WHOLE_FILE } from '../recording.ts';
import type { Report, TestResult } from '../report.ts';
import { type Part, partsOf, statusIn } from './parts.ts';

/** The fields that we use of Cargo's messages. */
interface Built {
  executable?: string | null;
  manifest_path?: string;
  profile?: { test?: boolean };
  target?: { doctest?: boolean; src_path?: string };
  message?: { level?: string; rendered?: string; spans?: { file_name?: string }[] };
}

export function readCargo(recording: Recording): Report | undefined {
  const { folder, paths } = recording;
  const report = new ReportBuilder('cargo', paths);
  const parts = partsOf(folder);
  const finished = parts.map((part) => readProgram(part, report, recording));
  const built: Built[] = [...objectsOf(join(folder, 'built'))];
  const errors = new Map<string, Set<string>>();
  const workspace = dirname(firstLineOf(join(folder, 'manifest')) ?? '');
  for (const { message, target } of built) {
    if (message?.level !== 'error' || !message.rendered) continue;
    const file = message.spans?.[0]?.file_name;
    const path = file ? resolve(paths.inside, workspace, file) : (target?.src_path ?? '');
    errors.set(path, (errors.get(path) ?? new Set<string>()).add(message.rendered));
  }
  for (const [file, texts] of errors) {
    report.add({ name: WHOLE_FILE, file, status: 'failed', failure: 'load', message: [...texts].join('') });
  }
  if (parts.length + errors.size === 0) return undefined;
  const wentOn = statusIn(folder) === 0 || existsSync(join(folder, 'went-on'));
  const allRan = built.length > 0 && parts.length >= programCount(built, !existsSync(join(folder, 'no-doctests')));
  report.complete = finished.every(Boolean) && (wentOn || allRan);
  return report.build();
}

/** How many test programs Cargo would have run, had none failed. */
function programCount(built: Built[], doctests: boolean): number {
  const programs = built.filter(({ executable, profile }) => executable && profile?.test);
  const tested = new Set(programs.map(({ manifest_path }) => manifest_path));
  const documented = built.filter(
    ({ target, manifest_path }) => doctests && target?.doctest && tested.has(manifest_path),
  );
  return programs.length + new Set(documented.map(({ manifest_path }) => manifest_path)).size;
}

interface Printed {
  /** What each line of the form `test NAME ... ok` said. */
  lines: Map<string, Pick<TestResult, 'status' | 'message'>>;
  failed: Set<string>;
  messages: Map<string, string>;
  started: number;
  /** How many tests passed, failed and were ignored, for each run that reached its end. */
  totals: [number, number, number][];
}

const STATUSES: Record<string, TestResult['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };
const RESULT = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok|FAILED|ignored)(?:, (.*))?/;

function readOutput(path: string, paths: Paths): Printed {
  const printed: Printed = { lines: new Map(), failed: new Set(), messages: new Map(), started: 0, totals: [] };
  let section: string | undefined;
  let listed: string[] = [];
  for (const raw of linesOf(path)) {
    const line = raw.includes('\x1b') ? paths.text(raw.replaceAll('\x1b(B', '')) : raw;
    const total = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/.exec(line);
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (total) {
      printed.totals.push([Number(total[1]), Number(total[2]), Number(total[3])]);
      for (const name of listed.slice(listed.length - Number(total[2]))) printed.failed.add(name);
      [section, listed] = [undefined, []];
    } else if (heading || line === 'failures:' || line === 'successes:') {
      [section, listed] = [heading, []];
    } else if (section) {
      // What a test printed before it panicked would crowd out the reason.
      const before = / panicked at /.test(line) ? undefined : printed.messages.get(section);
      if (!line.startsWith('note: run with')) printed.messages.set(section, extended(before, line));
    } else if (/^running \d+ tests?$/.test(line)) {
      printed.started++;
    } else if (line.startsWith('    ')) {
      listed.push(line.trim());
      if (listed.length > 200_000) listed = listed.slice(100_000);
    } else {
      const [, name, outcome = '', message] = RESULT.exec(line) ?? [];
      if (name) printed.lines.set(name, { status: STATUSES[outcome] ?? 'failed', message });
    }
  }
  return printed;
}

/** Gives whether the program ran to its end. */
function readProgram(part: Part, report: ReportBuilder, { paths, output }: Recording): boolean {
  const doctests = existsSync(join(part.path, 'doctests'));
  const { lines, failed, messages, started, totals } = readOutput(join(part.path, 'output'), paths);
  const sources = sourcesOf(part, paths);
  const whole = { name: WHOLE_FILE, file: sources.files[0] ?? part.folder };
  if (started === 0) {
    // It has a harness of its own, so its exit is all that we know.
    if (!doctests || part.status !== 0) report.add({ ...whole, status: part.status === 0 ? 'passed' : 'failed' });
    return part.status !== undefined;
  }

  const listed = (file: string): string[] =>
    [...linesOf(join(part.path, file))].flatMap((line) => /^(.+): (?:test|benchmark)$/.exec(line)?.[1] ?? []);
  const all = listed('all');
  const ignored = new Set(listed('ignored'));
  const counted = { passed: 0, failed: 0, skipped: 0 };
  for (const id of all.length > 0 ? all : [...lines.keys()].sort()) {
    const byList = ignored.has(id) ? 'skipped' : 'passed';
    const status = failed.has(id) ? 'failed' : all.length > 0 ? byList : (lines.get(id)?.status ?? 'failed');
    const message = (messages.get(id) ?? (status === 'failed' ? panicOf(id, output) : lines.get(id)?.message))?.replace(
      /^(thread '.*') \(\d+\)/gm,
      '$1',
    );
    const test = doctests
      ? doctest(id, part.folder)
      : { name: id.replaceAll('::', ' > '), file: fileOf(id, sources.files) };
    const failure = status === 'failed' ? kindOf(message ?? '', sources.workspace, paths) : undefined;
    report.add({ ...test, file: test.file ?? part.folder, status, failure, message });
    counted[status]++;
  }
  if (part.status !== 0 && counted.failed === 0) {
    report.add({ ...whole, status: 'failed', message: `The test program ended with status ${part.status}.` });
  }
  // rustdoc runs its examples in several batches. In any other program, an earlier total is a test's own printing.
  const own = doctests ? totals : totals.slice(-1);
  const agrees = Object.values(counted).every(
    (count, kind) => count === own.reduce((sum, of) => sum + (of[kind] ?? 0), 0),
  );
  return own.length >= (doctests ? started : 1) && agrees;
}

/** Under `--nocapture`, a panic goes straight to standard error. */
function panicOf(id: string, output: string): string | undefined {
  const start = output.indexOf(`thread '${id}' `);
  return start < 0 ? undefined : output.slice(start).split(/\n(?:\n|note: |test |FAILED)/, 1)[0];
}

function doctest(id: string, folder: string): Pick<TestResult, 'name' | 'file'> {
  const [, file = '', item] = /^(.*?) - (.*?) ?\(line \d+\)/.exec(id) ?? [];
  return { name: item ? `doc > ${item}` : 'doc', file: resolve(folder, file) };
}

/** The files that a program was compiled from, its root first. rustc names them from the workspace. */
function sourcesOf({ path, folder }: Part, paths: Paths): { files: string[]; workspace: string } {
  const rule = firstLineOf(join(path, 'sources'))?.replace(/^.*?\.d: /, '');
  const names = rule?.split(/(?<!\\) /).map((name) => name.replaceAll('\\ ', ' ')) ?? [];
  for (let workspace = folder; names[0] && workspace !== dirname(workspace); workspace = dirname(workspace)) {
    const root = resolve(workspace, names[0]);
    if (isWithin(folder, root) && existsSync(paths.onDisk(root))) {
      return { files: names.map((name) => resolve(workspace, name)), workspace };
    }
  }
  return { files: [], workspace: folder };
}

/** The file of the innermost module around a test that has a file of its own. */
function fileOf(id: string, files: string[]): string | undefined {
  const [root] = files;
  if (!root) return undefined;
  for (const modules = id.split('::').slice(0, -1); modules.length > 0; modules.pop()) {
    const stem = join(dirname(root), ...modules);
    const file = [`${stem}.rs`, `${stem}/mod.rs`].find((candidate) => files.includes(candidate));
    if (file) return file;
  }
  return root;
}

const MISSED_EXPECTATION =
  /^assertion |did not panic as expected|panic did not contain expected|unwrap_err\(\)` on an `Ok`|marked `(should_panic|compile_fail)`|^snapshot assertion/m;

/** `assert!` with a message of its own prints only that, so the line that panicked is looked up. */
function kindOf(message: string, workspace: string, paths: Paths): TestResult['failure'] {
  if (MISSED_EXPECTATION.test(message)) return 'assertion';
  const [, file, line, column] = /panicked at (.+):(\d+):(\d+):$/m.exec(message) ?? [];
  const inRoot = file && paths.fromRoot(resolve(workspace, file));
  if (!inRoot) return 'error';
  let number = 0;
  let inTests = /(^|\/)tests(\/|\.rs$)/.test(inRoot);
  for (const text of linesOf(paths.onDisk(inRoot))) {
    inTests ||= /^\s*#\[(cfg\(test\)|test)\]/.test(text);
    if (++number !== Number(line)) continue;
    const macro = /^[\w:]+(?=!)/.exec(text.slice(Number(column) - 1))?.[0] ?? '';
    return inTests && macro && !/^(todo|unimplemented)$/.test(macro) ? 'assertion' : 'error';
  }
  return 'error';
}
