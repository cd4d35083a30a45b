import { configuresAgy } from '../../gate/agent-files.ts';
import type { EditPlan } from './plan.ts';
import type { Attempt } from './state.ts';

/** Whether the worker could mend what keeps an attempt from passing. */
export function needsRepair({ verdict, holds = [] }: Attempt): boolean {
  return verdict === 'rejected' || (verdict === 'held' && holds.some(({ code }) => code === 'review_finding'));
}

/** Why such an attempt should not go back to the worker, though repairs are left. */
export function reasonNotToRepair(plan: EditPlan, attempt: Attempt, earlier: Attempt[]): string | undefined {
  if (earlier.some(({ tree, exit }) => tree === attempt.tree && exit === attempt.exit)) {
    return 'Repairs stopped early, because the worker repeated an earlier attempt.';
  }
  if (attempt.reasons.some(({ code }) => code === 'holdout_not_run')) {
    return 'No repair was tried, because the worker cannot see the holdout tests.';
  }
  const plantsHooks = attempt.changes.some(({ path }) => configuresAgy(path));
  if (plantsHooks && !plan.worker.sandbox) {
    return 'No repair was tried: the attempt changes agent hooks, which agy would run without a sandbox.';
  }
  return undefined;
}
