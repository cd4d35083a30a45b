import { usageError } from '../../gate/index.ts';
import type { Job } from '../job/job.ts';
import { branchOf, readRef, refFolderOf, setRefs, storeGit } from '../workspace/refs.ts';
import type { EditPlan } from './plan.ts';
import type { EditState } from './state.ts';

/** Puts the job's branch at the last attempt that passed, or else at the base. */
export async function placeBranch({ id, plan }: Job<EditPlan>, state: EditState): Promise<void> {
  state.tip ??= plan.base.id;
  const refs = { [`refs/heads/${branchOf(id)}`]: state.tip, [`${refFolderOf(id)}/base`]: plan.base.id };
  await setRefs(storeGit(plan.origin.commonDir), refs);
}

/** Refuses to go on with a branch that the user has committed to. */
export async function requireOwnBranch({ id, plan }: Job<EditPlan>, state: EditState): Promise<void> {
  if (state.tip === undefined || state.unsaved) return;
  const branch = branchOf(id);
  const tip = await readRef(storeGit(plan.origin.commonDir), `refs/heads/${branch}`);
  if (tip === undefined || isOwnCommit(tip, plan, state)) return;
  throw usageError(
    'branch_moved',
    `${branch} has commits of yours. Start a new job from it: agy-gate run --base ${branch} "TASK"`,
  );
}

/** Whether the job's branch is at a commit of ours, rather than one that the user has added. */
export function isOwnCommit(commit: string, { base }: EditPlan, { attempts }: EditState): boolean {
  return commit === base.id || attempts.some((attempt) => attempt.commit === commit);
}
