import { existsSync } from 'node:fs';
import { usageError } from '../../base/outcome.ts';
import type { Job } from '../job/job.ts';
import { branchOf, readRef, refFolderOf, requireRoomForBranches, setRefs, storeGit } from '../workspace/refs.ts';
import { userCheckoutOf } from '../workspace/worktree.ts';
import type { EditPlan } from './plan.ts';
import { type EditState, readEditState } from './state.ts';

/** Puts the job's branch at the last attempt that passed, or else at the base. */
export async function placeBranch({ id, plan }: Job<EditPlan>, state: EditState): Promise<void> {
  state.tip ??= plan.base.id;
  const refs = { [`refs/heads/${branchOf(id)}`]: state.tip, [`${refFolderOf(id)}/base`]: plan.base.id };
  const git = storeGit(plan.origin.commonDir);
  await setRefs(git, refs).catch(async (error: unknown) => {
    await requireRoomForBranches(git);
    throw error;
  });
}

/** Refuses to go on with a branch that the user has committed to or is standing on, or whose repository has gone. */
export async function requireOwnBranch(job: string, plan: EditPlan): Promise<void> {
  const { root, commonDir } = plan.origin;
  if (!existsSync(commonDir))
    throw usageError('repository_moved', `${job} needs its repository at ${root}. Move it back to go on.`);
  const [branch, state] = [branchOf(job), readEditState(job)];
  const tip = await readRef(storeGit(commonDir), `refs/heads/${branch}`);
  if (tip === undefined) return;
  // While edits are unsaved, a commit on the branch is the worker's.
  if (!state.unsaved && !isOwnCommit(tip, plan, state)) {
    throw usageError(
      'branch_moved',
      `${branch} has commits of yours. Start a new job from it: agy-gate run --base ${branch} "TASK"`,
    );
  }
  const place = await userCheckoutOf(commonDir, branch);
  if (place)
    throw usageError('branch_in_use', `${branch} is checked out in ${place}. Switch to another branch there first.`);
}

/** Whether the job's branch is at a commit of ours, rather than one that the user has added. */
export function isOwnCommit(commit: string, { base }: EditPlan, { attempts }: EditState): boolean {
  return commit === base.id || attempts.some((attempt) => attempt.commit === commit);
}
