import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SELF } from '../../base/package.ts';
import { lastLines } from '../../src/render/text.ts';
import type { Finished, Machine, Sample } from '../harness/machine.ts';
import type { Trial } from './case.ts';

export function expectEqual(what: string, actual: unknown, expected: unknown): void {
  if (isDeepStrictEqual(actual, expected)) return;
  const [is, should] = [actual, expected].map((value) => String(JSON.stringify(value)).slice(0, 200));
  throw new Error(`${what} should be ${should}, but is ${is}.`);
}

export async function runExpecting(machine: Machine, argv: readonly string[], exit = 0): Promise<Finished> {
  const finished = await machine.run(argv);
  if (finished.exit === exit) return finished;
  const output = lastLines(`${finished.stderr}${finished.stdout.slice(0, 600)}`, 8);
  throw new Error(
    `\`${argv.slice(0, 3).join(' ')}\` should exit with ${exit}, not ${finished.exit}.\n${output}`.trim(),
  );
}

/** Runs the built command with `--json`. The caller checks the fields of `result` that it relies on. */
export async function agyGate<Result>(
  machine: Machine,
  args: string[],
  exit = 0,
): Promise<Sample & { result: Result }> {
  const { ms, bytes, stdout } = await runExpecting(machine, [...SELF, ...args, '--json'], exit);
  const result = JSON.parse(stdout);
  expectEqual('The exit in the result', result.exit, exit);
  return { ms, bytes, result };
}

export function sortedPaths(changes: { path: string }[]): string[] {
  return changes.map(({ path }) => path).sort();
}

export function bareNode(machine: Machine): Trial {
  return () => runExpecting(machine, [process.execPath, '--eval', '']);
}

/** What any tool pays to give each of `jobs` a fresh checkout. */
export function gitWorktree(machine: Machine, root: string, jobs = 1): Trial {
  const script = `for job in $(seq "$3"); do
    git -C "$1" worktree add --quiet --detach "$2"
    git -C "$1" worktree remove --force "$2"
  done`;
  return () => runExpecting(machine, ['sh', '-ec', script, 'sh', root, join(machine.folder, 'worktree'), `${jobs}`]);
}
