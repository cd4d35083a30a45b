import { existsSync } from 'node:fs';
import { Checkout, diffTrees, openRepository, sameEntry } from '../../gate/index.ts';
import type { Work } from '../job/kind.ts';
import { branchOf, readRef, refFolderOf, storeGit } from '../workspace/refs.ts';
import { forgetWorktree, userCheckoutOf } from '../workspace/worktree.ts';
import { isOwnCommit } from './branch.ts';
import type { EditPlan } from './plan.ts';
import { readEditState } from './state.ts';

/** Removes a job's worktree entry, refs and branch. A branch that the user has made their own stays. */
export async function discardEdit(job: string, plan: EditPlan): Promise<string[]> {
  const { commonDir } = plan.origin;
  if (!existsSync(commonDir)) {
    return [`${commonDir} has gone. If it was moved, ${branchOf(job)} and ${refFolderOf(job)}/ are still in it.`];
  }
  const [git, branch, state] = [storeGit(commonDir), branchOf(job), readEditState(job)];
  await forgetWorktree(commonDir, job);
  const input = await git.text(['for-each-ref', '--format=delete %(refname)', `${refFolderOf(job)}/`]);
  if (input) await git.run(['update-ref', '--no-deref', '--stdin'], { input: `${input}\n` });

  const tip = await readRef(git, `refs/heads/${branch}`);
  if (tip === undefined) return [];
  if (!isOwnCommit(tip, plan, state))
    return [`The branch ${branch} was kept, because it has commits that are not the job's.`];
  if (await userCheckoutOf(commonDir, branch)) return [`The branch ${branch} was kept, because it is checked out.`];
  await git.run(['update-ref', '--no-deref', '-d', `refs/heads/${branch}`, tip]);
  return [];
}

export async function workOf(job: string, plan: EditPlan, applied: boolean): Promise<Work | undefined> {
  if (applied) return (await isUndone(job, plan)) ? 'undone' : 'landed';
  const { attempts, unsaved } = readEditState(job);
  return unsaved || attempts.some(({ changes }) => changes.length > 0) ? 'waiting' : undefined;
}

/** Whether the user has put back what the job changed, so that its attempts may be the only copy again. */
async function isUndone(job: string, plan: EditPlan): Promise<boolean> {
  const [root, tree] = Object.entries(readEditState(job).applied ?? {})[0] ?? [];
  if (!root || !tree || !existsSync(root)) return true;
  const checkout = Checkout.of(await openRepository(root), plan.base.tree, { trusted: true });
  try {
    const changes = await diffTrees(checkout.git, plan.base.tree, tree);
    const current = await checkout.read(changes);
    return changes.some(({ path, before }) => sameEntry(current.get(path), before));
  } finally {
    checkout.close();
  }
}
