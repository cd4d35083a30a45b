import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, unlessMissing } from '../../base/files.ts';
import { strictScript } from '../../base/process/strict.ts';
import type { Stage } from '../runner.ts';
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
};

/** Runs one of the caller's commands, and collects the result of each test that it runs. */
export async function observe(stage: Stage, command: string, options: ObserveOptions = {}): Promise<ObservedRun> {
  const { env, writable = [], timeoutMs, focus } = options;
  const session = openSession({ ...stage.env, ...env }, options);
  try {
    const script = prelude(session, command) + (await strictScript(command));
    const run = await stage.run(command, { script, env, timeoutMs, writable: [...writable, session] });
    const outside = realpathSync(stage.root);
    const paths = new Paths(firstLineOf(join(session, 'root')) ?? outside, outside);
    const reports: Report[] = [];
    for (const name of unlessMissing(() => readdirSync(join(session, 'reports')).sort()) ?? []) {
      const folder = join(session, 'reports', name);
      const report = await READERS[name.replace(/^\d+-/, '')]?.({ folder, paths, output: run.output });
      if (report) reports.push(focus ? withoutPassedOver(report, focus) : report);
    }
    return { ...run, reports, onlyTestsFailed: false };
  } finally {
    removeTree(session);
  }
}

/** Some runners call a test that a filter left out skipped. */
function withoutPassedOver(report: Report, { tests, wholeFiles }: Focus): Report {
  if (wholeFiles) return report;
  const wanted = new Set(tests.map(({ file, name }) => `${file}\t${name}`));
  const kept = report.tests.filter(({ file, name, status }) => status !== 'skipped' || wanted.has(`${file}\t${name}`));
  return { ...report, tests: kept };
}
