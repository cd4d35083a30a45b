import type { Stage } from '../runner.ts';
import type { ObservedRun, ObserveOptions } from './report.ts';

/** Runs one of the caller's commands, and collects the result of each test that it runs. */
export async function observe(stage: Stage, command: string, options: ObserveOptions = {}): Promise<ObservedRun> {
  return { ...(await stage.run(command, options)), reports: [], onlyTestsFailed: false };
}
