import { type Change, sameEntry } from '../base/git/change.ts';
import { Failure } from '../base/outcome.ts';
import { type CommandRun, runShell, type ShellOptions, succeeded } from '../base/process/shell.ts';
import type { Checkout } from './snapshot/checkout.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

export const DEFAULT_VERIFY_TIMEOUT_MS = 30 * 60_000;

export interface Verification {
  runs: CommandRun[];
  /** Paths that the last verifier run changed and should not have. */
  mutated: string[];
}

export interface VerifyRequest extends Omit<ShellOptions, 'cwd'> {
  commands: string[];
  /** The state that the verifiers must leave as it is. */
  before: Snapshot;
  skip?: ReadonlySet<string>;
  onStart?: (command: string) => void;
}

/** Runs the caller's commands in turn, until one fails or changes anything that git does not ignore. */
export async function runVerifiers(checkout: Checkout, request: VerifyRequest): Promise<Verification> {
  const { commands, before, skip, onStart, ...shell } = request;
  const runs: CommandRun[] = [];
  for (const command of commands) {
    onStart?.(command);
    const run = await runShell(command, { ...shell, cwd: checkout.root });
    runs.push(run);
    const mutated = await mutationsSince(before, checkout, skip);
    if (!succeeded(run) || mutated.length > 0) return { runs, mutated };
  }
  return { runs, mutated: [] };
}

export function verified({ runs, mutated }: Verification): boolean {
  return runs.length > 0 && runs.every(succeeded) && mutated.length === 0;
}

export async function mutationsSince(
  before: Snapshot,
  checkout: Checkout,
  skip?: ReadonlySet<string>,
): Promise<string[]> {
  const earlier = new Map(before.changes.map((change) => [change.path, change]));
  let after: Snapshot;
  try {
    after = await checkout.snapshot({ keep: new Set(earlier.keys()), skip, store: false });
  } catch (error) {
    if (error instanceof Failure) return error.reasons.map(({ path }) => path ?? '.');
    throw error;
  }
  const later = new Set(after.changes.map(({ path }) => path));
  const differs = (change: Change): boolean =>
    !earlier.has(change.path) || !sameEntry(earlier.get(change.path)?.after, change.after);
  const knownOddities = new Set(before.oddities.map(({ path }) => path));
  const mutated = [
    ...after.changes.filter(differs),
    ...before.changes.filter(({ path }) => !later.has(path)),
    ...after.oddities.filter(({ path, ignored }) => !ignored && !knownOddities.has(path)),
  ];
  return [...new Set(mutated.map(({ path }) => path))].sort();
}
