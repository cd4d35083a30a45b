import { constants, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, inTemporaryFolder } from '../../base/files.ts';
import { requireSandbox } from '../../base/sandbox/probe.ts';
import type { Step } from '../../simulator/script.ts';
import { type Finished, Machine } from '../harness/machine.ts';
import { clone, createOrigin } from '../repositories/git.ts';
import { type Comparison, type Pair, writeNew } from './comparison.ts';
import type { Attempt, Task } from './formats.ts';
import { commandOf, fileHash } from './pins.ts';

interface RunOptions {
  signal?: AbortSignal;
  onStart?: (label: string) => void;
}

/** Makes the attempts that were never started. One that was cut short is not repeated, so nobody picks a result. */
export async function runComparison(comparison: Comparison, { signal, onStart }: RunOptions = {}): Promise<void> {
  comparison.requireSamePrograms();
  if (comparison.plan.sandbox === 'on') await requireSandbox();
  for (const pair of comparison.pairs()) {
    signal?.throwIfAborted();
    const task = comparison.task(pair.planned);
    if (!claim(pair.folder)) continue;
    onStart?.(`${pair.variant.name}, ${task.id}`);
    await inTemporaryFolder(async (scratch) => {
      const finished = await attempt(comparison, pair, task, new Machine(scratch, signal));
      comparison.requireSamePrograms();
      record(comparison, pair, finished);
    });
  }
}

function claim(folder: string): boolean {
  mkdirSync(dirname(folder), { recursive: true });
  try {
    mkdirSync(folder);
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

async function attempt({ plan }: Comparison, pair: Pair, task: Task, machine: Machine): Promise<Finished> {
  const [origin, root] = [join(machine.folder, 'origin'), join(machine.folder, 'project')];
  await createOrigin(origin, Object.entries(task.files));
  await clone(origin, root);
  const steps = Object.entries(task.edit).map(
    ([path, text]): Step => (text === null ? { delete: path } : { write: { [path]: text } }),
  );
  machine.env.AGY_BIN = plan.simulator.path;
  machine.script({ turns: [{ steps, envelope: task.envelope }] });
  const flags = [
    ...task.only.flatMap((glob) => ['--only', glob]),
    ...task.verify.flatMap((command) => ['--verify', command]),
    ...['--base', pair.planned.base, '--repairs', '0', '--sandbox', plan.sandbox, '--json'],
  ];
  return machine.run([...commandOf(pair.variant.path), 'run', ...flags, '--', task.task], root);
}

function record({ sha256 }: Comparison, { variant, planned, folder }: Pair, finished: Finished): void {
  for (const name of ['stdout', 'stderr'] as const) writeFileSync(join(folder, name), finished[name], { flag: 'wx' });
  const receipt = join(folder, 'receipt.json');
  try {
    copyFileSync(JSON.parse(finished.stdout).receipt, receipt, constants.COPYFILE_EXCL);
  } catch {
    // A variant that names no receipt has still had its attempt, and the report says so.
  }
  writeNew(join(folder, 'attempt.json'), {
    kind: 'agy-gate-comparison-attempt',
    version: 1,
    plan_sha256: sha256,
    variant: variant.name,
    task: planned.id,
    exit: finished.exit,
    duration_ms: finished.ms,
    receipt_sha256: fileHash(receipt) ?? null,
  } satisfies Attempt);
}
