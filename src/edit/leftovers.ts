import { sameEntry } from '../../base/git/change.ts';
import { diffTrees } from '../../base/git/objects.ts';
import type { Checkout } from '../../gate/snapshot/checkout.ts';
import { sparedIn } from '../environment/layers.ts';
import { readPlan } from '../job/store.ts';
import { Workspace } from '../workspace/workspace.ts';
import type { EditPlan } from './plan.ts';
import { type Attempt, readEditState } from './state.ts';

/** Whether a worker that was cut off has left the files as they were given, with nothing new that is ignored or odd. */
export async function isUntouched(
  checkout: Checkout,
  attempts: Attempt[],
  skip: ReadonlySet<string>,
): Promise<boolean> {
  // Failed attempts are passed over: the worker's next turn goes on from their edits, so those must stay on disk.
  const tree = attempts.findLast(({ verdict }) => verdict !== 'failed')?.tree ?? checkout.tree;
  const given = new Map((await diffTrees(checkout.git, checkout.tree, tree)).map(({ path, after }) => [path, after]));
  const options = { skip, keep: new Set(given.keys()), unlisted: () => false, store: false };
  const { changes, ignored, oddities } = await checkout.snapshot(options);
  const isGiven = changes.every(({ path, after }) => given.has(path) && sameEntry(given.get(path), after));
  return isGiven && changes.length === given.size && ignored.length + oddities.length === 0;
}

export async function canSpareWorkspace(job: string): Promise<boolean> {
  const [plan, { phase, attempts }] = [readPlan<EditPlan>(job), readEditState(job)];
  // With no state on record, a workspace is the only place where work could be.
  const isInDoubt = phase === 'editing' || (phase === 'settled' && attempts.length === 0);
  if (!isInDoubt || !Workspace.isKept(job, plan.origin)) return true;
  const workspace = new Workspace(job, plan);
  try {
    const skip = sparedIn(workspace);
    return await isUntouched(workspace.reopen(plan.base.tree), attempts, skip);
  } finally {
    workspace.close();
  }
}
