import { succeeded } from '../base/process/shell.ts';
import type { Policy } from './policy.ts';
import type { ObservedRun } from './results/report.ts';
import type { Runner } from './runner.ts';
import { isComplete, testsOf, type Verification, verify } from './verification.ts';

/** Runs every verifier on the base, failing or not, for the candidate's results to be compared with. */
export async function runBase(runner: Runner, tree: string, policy: Policy, timeoutMs: number): Promise<Verification> {
  const stage = await runner.stage(tree, 'verifying the base');
  return verify(stage, policy.verify, { results: policy.results, timeoutMs, goesOn: () => true });
}

/** Whether the base gave every result that it has. One that hangs or does not build may be the very bug. */
export function isWhole({ faults, runs, mutated }: Verification): boolean {
  return faults.length === 0 && mutated.length === 0 && runs.every(gaveAllResults);
}

/** Whether the base passed by a runner that we cannot read, or by none, where the candidate's gives results. */
export function wasUnread(run: ObservedRun, candidate: ObservedRun | undefined): boolean {
  return succeeded(run) && run.reports.length === 0 && Boolean(candidate?.reports.length);
}

export function gaveAllResults(run: ObservedRun): boolean {
  const built = succeeded(run) || run.reports.length > 0;
  return built && isComplete(run) && !testsOf([run]).some(({ failure }) => failure === 'load');
}
