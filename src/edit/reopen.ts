import { Exit, usageError } from '../../base/outcome.ts';
import { readRecord, writePlan } from '../job/store.ts';
import { requireOwnBranch } from './branch.ts';
import { followRepository, requireRepository } from './origin.ts';
import { fittingFollowUps } from './prompt.ts';
import { readEditState } from './state.ts';
import { amendedPlan } from './terms.ts';

export async function reopenEdit(job: string, followUp?: string): Promise<void> {
  const plan = requireRepository(job, await followRepository(job));
  await requireOwnBranch(job, plan);
  // The cure for a fault of the machine, such as `pass_env`, is in the configuration.
  if (readRecord(job).exit === Exit.prerequisite) writePlan(job, await amendedPlan(plan, {}));
  if (followUp === undefined) return;
  const { follow_ups } = readEditState(job);
  if (fittingFollowUps(plan, [...follow_ups, followUp]).length > fittingFollowUps(plan, follow_ups).length) return;
  throw usageError(
    'prompt_too_large',
    `Every prompt repeats the task and its follow-ups, and there is no room for this one. ${job} is as it was. Send a shorter one, or apply the job and start another.`,
  );
}
