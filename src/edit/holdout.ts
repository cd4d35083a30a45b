import { cpSync, existsSync, readdirSync, renameSync } from 'node:fs';
import { join, relative } from 'node:path';
import { removeTree, replaceFile } from '../../base/files.ts';
import type { Reason } from '../../base/outcome.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import { foldersAbove } from '../../gate/snapshot/walk.ts';
import { verified } from '../../gate/verifiers.ts';
import type { Job } from '../job/job.ts';
import type { Bench } from './bench.ts';
import type { EditPlan } from './plan.ts';
import { failed, type Note, UNUSABLE } from './variations.ts';

// `--holdout`. The files never enter git, where the worker could read them, and their output is not kept.

/** The tests are copied once, so that they cannot change while the job runs. */
export function sealHoldout({ plan, folder }: Job<EditPlan>): void {
  const sealed = join(folder, 'holdout');
  if (plan.holdout === undefined || existsSync(sealed)) return;
  cpSync(plan.holdout, `${sealed}.part`, {
    recursive: true,
    dereference: true,
    filter: (path) => !path.endsWith('/.git'),
  });
  renameSync(`${sealed}.part`, sealed);
}

export async function passHoldout(bench: Bench, tree: string, folder: string, note?: Note): Promise<Reason[]> {
  await layOver(bench, tree, folder);
  if (!verified(await bench.verify('running the holdout tests'))) {
    const message = 'The change passes the visible checks, but fails tests that are withheld from the worker.';
    return [{ code: 'holdout_failed', message }];
  }
  // Nobody sees the output, so nobody else could notice that the files were in the wrong place.
  for (const file of await layOver(bench, tree, folder)) replaceFile(file, UNUSABLE, { durable: false });
  if (!failed(await bench.verify('proving that the holdout tests run'))) {
    const message =
      'The verifiers never read the holdout files: they pass with all of them made unusable. Each file needs the same path in the holdout folder as in the repository.';
    return [{ code: 'holdout_not_run', message }];
  }
  note?.('Proved holdout: the verifiers pass with the withheld tests in place, and fail with them made unusable.');
  return [];
}

/** Lays `tree` with the files of `folder` on top, and gives where those went. */
async function layOver(bench: Bench, tree: string, folder: string): Promise<string[]> {
  await bench.lay(tree);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  return files.map(({ parentPath, name }) => {
    const path = relative(folder, join(parentPath, name));
    // The candidate may have a link or a file in the way, and a write through a link would land elsewhere.
    const stat = statWithin(bench.root);
    const obstacle = foldersAbove(path).find((part) => stat(part)?.isDirectory() === false) ?? path;
    removeTree(join(bench.root, obstacle));
    cpSync(join(folder, path), join(bench.root, path));
    return join(bench.root, path);
  });
}
