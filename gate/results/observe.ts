import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { strictScript } from '../../base/shell/strict.ts';
import type { Stage } from '../runner.ts';
import { readLineage } from './lineage.ts';
import { Paths } from './paths.ts';
import { firstLineOf } from './recording.ts';
import type { Focus, ObservedRun, ObserveOptions, Report } from './report.ts';
import { readRuns } from './runs.ts';
import { closeSession, openSession, prelude } from './session.ts';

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
    const runs = await readRuns(session, paths, run);
    const resultFiles = named?.written();
    const written = await named?.read(paths, [...runs.values()]);
    const all = [...runs.values(), ...(written ? [written] : [])];
    const reports = focus ? all.map((report) => withoutPassedOver(report, focus)) : all;

    const failed = run.exit !== 0 && !run.timed_out && !focus && !testsOnly;
    const explained = failed && reports.some(hasFailure) && reports.every(({ complete }) => complete);
    const onlyTestsFailed = explained && (await leftNothingUnrun(stage, command, session, runs, paths));
    return { ...run, reports, onlyTestsFailed, ...(resultFiles && { resultFiles }) };
  } finally {
    closeSession(session);
  }
}

const hasFailure = ({ tests }: Report): boolean => tests.some(({ status }) => status === 'failed');

/** An earlier runner's failure did not stop the command, so the last one to fail decides. */
async function leftNothingUnrun(
  stage: Stage,
  command: string,
  session: string,
  runs: Map<string, Report>,
  paths: Paths,
): Promise<boolean> {
  const { isOneStep, wasLastStep } = await import('./last-step.ts');
  const [folder] = [...runs].findLast(([, report]) => hasFailure(report)) ?? [];
  return folder ? wasLastStep(readLineage(session, folder, command), stage, paths) : isOneStep(command);
}

/** Some runners call a test that a filter left out skipped. */
function withoutPassedOver(report: Report, { tests, wholeFiles }: Focus): Report {
  if (wholeFiles) return report;
  const wanted = new Set(tests.map(({ file, name }) => `${file}\t${name}`));
  const kept = report.tests.filter(({ file, name, status }) => status !== 'skipped' || wanted.has(`${file}\t${name}`));
  return { ...report, tests: kept };
}
