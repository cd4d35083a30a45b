import { join } from 'node:path';
import { objectsOf, type Recording, ReportBuilder } from '../recording.ts';
import type { Report } from '../report.ts';

/** Reads what the hooks in Node and Python write: a line of JSON for each test, and a last one with `complete`. */
export function readRecords(runner: string, { folder, paths }: Recording): Report {
  const report = new ReportBuilder(runner, paths);
  for (const { name, file, status, failure, message, complete } of objectsOf(join(folder, 'records'))) {
    if (typeof complete === 'boolean') report.complete = complete;
    if (typeof name !== 'string' || (status !== 'passed' && status !== 'failed' && status !== 'skipped')) continue;
    report.add({
      name,
      status,
      file: typeof file === 'string' ? file : undefined,
      failure: failure === 'assertion' || failure === 'load' ? failure : 'error',
      message: typeof message === 'string' ? message : undefined,
    });
  }
  return report.build();
}
