import { existsSync } from 'node:fs';
import { sideJobOf } from '../job/store.ts';
import { branchOf, readRef, refPrefixesOf, storeGit } from '../workspace/refs.ts';
import { forgetWorktree, userCheckoutOf } from '../workspace/worktree.ts';
import { isOwnCommit } from './branch.ts';
import { locatedPlan } from './origin.ts';
import { readEditState } from './state.ts';

/** Removes a job's worktree entry, refs and branch. A branch that the user has made their own stays. */
export async function discardEdit(job: string): Promise<string[]> {
  const plan = await locatedPlan(job);
  const { commonDir } = plan.origin;
  if (!existsSync(commonDir)) {
    return [`${commonDir} has gone. If it was moved, ${branchOf(job)} and the job's refs are still in it.`];
  }
  const [git, branch, state] = [storeGit(commonDir), branchOf(job), readEditState(job)];
  for (const lessee of [job, sideJobOf(job)]) await forgetWorktree(commonDir, lessee);
  const patterns = Object.values(refPrefixesOf(job)).map((prefix) => `${prefix}*`);
  const input = await git.text(['for-each-ref', '--format=delete %(refname)', ...patterns]);
  if (input) await git.run(['update-ref', '--no-deref', '--stdin'], { input: `${input}\n` });

  const tip = await readRef(git, `refs/heads/${branch}`);
  if (tip === undefined) return [];
  if (!(await isOwnCommit(git, tip, plan, state)))
    return [`The branch ${branch} was kept, because it has commits that are not the job's.`];
  if (await userCheckoutOf(commonDir, branch)) return [`The branch ${branch} was kept, because it is checked out.`];
  await git.run(['update-ref', '--no-deref', '-d', `refs/heads/${branch}`, tip]);
  return [];
}

export async function forgetWorkspace(job: string, lease: string): Promise<void> {
  await forgetWorktree((await locatedPlan(job)).origin.commonDir, lease);
}
