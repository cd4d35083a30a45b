import type { Reason } from '../base/outcome.ts';
import { type CommandRun, succeeded } from '../base/process/shell.ts';
import { observe } from './results/observe.ts';
import type { ObservedRun, ObserveOptions, TestResult } from './results/report.ts';
import type { Stage } from './runner.ts';

export const DEFAULT_VERIFY_TIMEOUT_MS = 30 * 60_000;

/** What the caller's commands did on one tree. */
export interface Verification {
  /** Why the tree could not be made ready for them. */
  faults: Reason[];
  runs: ObservedRun[];
  /** Paths that the last command changed and should not have. */
  mutated: string[];
}

export interface VerifyOptions extends ObserveOptions {
  /** Whether the next command is still worth running after this one failed. */
  goesOn?: (failed: ObservedRun) => boolean;
}

/** Runs commands in turn, until one fails, times out or changes the tree. */
export async function verify(stage: Stage, commands: string[], options: VerifyOptions = {}): Promise<Verification> {
  const { faults } = stage;
  const runs: ObservedRun[] = [];
  for (const command of faults.length > 0 ? [] : commands) {
    const run = await observe(stage, command, options);
    runs.push(run);
    const mutated = await stage.mutations();
    if (mutated.length > 0 || run.timed_out || (run.exit !== 0 && !options.goesOn?.(run)))
      return { faults, runs, mutated };
  }
  return { faults, runs, mutated: [] };
}

export function testsOf(runs: ObservedRun[]): TestResult[] {
  return runs.flatMap(({ reports }) => reports.flatMap(({ tests }) => tests));
}

export function isMeasured(runs: ObservedRun[]): boolean {
  return runs.some(({ reports }) => reports.length > 0);
}

/** Whether the command ended by itself, with every test of its runners reported. */
export function isComplete({ timed_out, reports }: ObservedRun): boolean {
  return !timed_out && reports.every(({ complete }) => complete);
}

/** Whether a command or a test failed. A run that timed out, or only wrote files, shows nothing either way. */
export function showsFailure({ faults, runs }: Verification): boolean {
  const failed = (run: ObservedRun): boolean =>
    run.exit !== 0 || testsOf([run]).some(({ status }) => status === 'failed');
  return faults.length > 0 || runs.some((run) => !run.timed_out && failed(run));
}

export function commandFault(run: CommandRun): Reason[] {
  const { command, exit, timed_out, duration_ms } = run;
  if (succeeded(run)) return [];
  return timed_out
    ? [{ code: 'verifier_timed_out', message: `\`${command}\` was stopped after ${Math.round(duration_ms / 1000)} s.` }]
    : [{ code: 'verifier_failed', message: `\`${command}\` exited with ${exit}.` }];
}
