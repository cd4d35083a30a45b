import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, unlessMissing } from '../../base/files.ts';
import { strictScript } from '../../base/process/strict.ts';
import type { Stage } from '../runner.ts';
import { readLineage } from './lineage.ts';
import { Paths } from './paths.ts';
import { readRecords } from './readers/records.ts';
import { firstLineOf, type Recording } from './recording.ts';
import type { Focus, ObservedRun, ObserveOptions, Report } from './report.ts';
import { openSession, prelude } from './session.ts';

type Reader = (recording: Recording) => Report | undefined | Promise<Report | undefined>;

/** By the word that ends the name of a run's folder. */
const READERS: Record<string, Reader> = {
  node: (recording) => readRecords('node:test', recording),
  vitest: (recording) => readRecords('vitest', recording),
  jest: (recording) => readRecords('jest', recording),
  mocha: (recording) => readRecords('mocha', recording),
  pytest: (recording) => readRecords('pytest', recording),
  unittest: (recording) => readRecords('unittest', recording),
  go: async (recording) => (await import('./readers/go.ts')).readGo(recording),
  cargo: async (recording) => (await import('./readers/cargo.ts')).readCargo(recording),
  maven: async (recording) => (await import('./readers/jvm.ts')).readMaven(recording),
  gradle: async (recording) => (await import('./readers/jvm.ts')).readGradle(recording),
};

/** Runs one of the caller's commands, and collects the result of each test that it runs. */
export async function observe(stage: Stage, command: string, options: ObserveOptions = {}): Promise<ObservedRun> {
  const { env, writable = [], timeoutMs, focus, testsOnly, results = [] } = options;
  const root = realpathSync(stage.root);
  const named =
    results.length > 0 ? new (await import('./readers/result-files.ts')).ResultFiles(root, results) : undefined;
  const session = openSession({ ...stage.env, ...env }, options);
  try {
    const script = prelude(session, command) + (await strictScript(command));
    const run = await stage.run(command, { script, env, timeoutMs, writable: [...writable, session] });
    const paths = new Paths(firstLineOf(join(session, 'root')) ?? root, root);
    const runs = await readRuns(session, paths, run.output);
    const resultFiles = named?.written();
    const written = await named?.read(paths, [...runs.values()]);
    const all = [...runs.values(), ...(written ? [written] : [])];
    const reports = focus ? all.map((report) => withoutPassedOver(report, focus)) : all;

    const judged = run.exit !== 0 && !run.timed_out && !focus && !testsOnly;
    let onlyTestsFailed = judged && reports.some(hasFailure) && reports.every(({ complete }) => complete);
    if (onlyTestsFailed) {
      const { isOneStep, wasLastStep } = await import('./last-step.ts');
      // An earlier runner's failure was either ignored or the reason to go on, so the last one decides.
      const [folder] = [...runs].findLast(([, report]) => hasFailure(report)) ?? [];
      const shell = { pid: firstLineOf(join(session, 'shell')), command };
      onlyTestsFailed = await (folder
        ? wasLastStep(readLineage(session, folder, shell), stage, paths)
        : isOneStep(command));
    }
    return { ...run, reports, onlyTestsFailed, ...(resultFiles && { resultFiles }) };
  } finally {
    removeTree(session);
  }
}

const hasFailure = ({ tests }: Report): boolean => tests.some(({ status }) => status === 'failed');

/** Each run that can be read, by its folder, in the order in which they began. */
async function readRuns(session: string, paths: Paths, output: string): Promise<Map<string, Report>> {
  const runs = new Map<string, Report>();
  for (const name of unlessMissing(() => readdirSync(join(session, 'reports')).sort()) ?? []) {
    const folder = join(session, 'reports', name);
    try {
      const report = await READERS[name.replace(/^\d+-/, '')]?.({ folder, paths, output });
      if (report) runs.set(folder, report);
    } catch {
      // The command can write anything there. What cannot be read is not measured.
    }
  }
  return runs;
}

/** Some runners call a test that a filter left out skipped. */
function withoutPassedOver(report: Report, { tests, wholeFiles }: Focus): Report {
  if (wholeFiles) return report;
  const wanted = new Set(tests.map(({ file, name }) => `${file}\t${name}`));
  const kept = report.tests.filter(({ file, name, status }) => status !== 'skipped' || wanted.has(`${file}\t${name}`));
  return { ...report, tests: kept };
}
