import type { Git } from '../../base/git/git.ts';
import { usageError } from '../../base/outcome.ts';
import type { Job } from '../job/job.ts';
import {
  branchOf,
  keepingRef,
  readRef,
  requireRoomForBranches,
  setRefs,
  storeGit,
  withoutUncommitted,
} from '../workspace/refs.ts';
import { userCheckoutOf } from '../workspace/worktree.ts';
import type { EditPlan } from './plan.ts';
import { type EditState, readEditState } from './state.ts';

/** Puts the job's branch at the last attempt that passed, or else at the base, but never on uncommitted work. */
export async function placeBranch({ id, plan }: Pick<Job<EditPlan>, 'id' | 'plan'>, state: EditState): Promise<void> {
  const git = storeGit(plan.origin.commonDir);
  const wanted = state.tip ?? plan.base.id;
  const tip = await withoutUncommitted(git, wanted);
  const isPrivate = tip !== wanted && tip !== plan.base.id;
  const refs = { [`refs/heads/${branchOf(id)}`]: tip, [keepingRef(id, 'base', { isPrivate })]: plan.base.id };
  await setRefs(git, refs).catch(async (error: unknown) => {
    await requireRoomForBranches(git);
    throw error;
  });
}

/** Refuses to go on with a branch that the user has committed to or is standing on. */
export async function requireOwnBranch(job: string, plan: EditPlan): Promise<void> {
  const { commonDir } = plan.origin;
  const [branch, state] = [branchOf(job), readEditState(job)];
  const tip = await readRef(storeGit(commonDir), `refs/heads/${branch}`);
  if (tip === undefined) return;
  if (!(await isOwnCommit(storeGit(commonDir), tip, plan, state))) {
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
export async function isOwnCommit(
  git: Git,
  commit: string,
  { base }: EditPlan,
  { attempts }: EditState,
): Promise<boolean> {
  const bases = new Set([base.id, ...attempts.flatMap((attempt) => attempt.base?.id ?? [])]);
  if (bases.has(commit) || attempts.some((attempt) => attempt.commit === commit)) return true;
  return (await Promise.all([...bases].map((id) => withoutUncommitted(git, id)))).includes(commit);
}
