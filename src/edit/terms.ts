import { openRepository } from '../../base/git/repository.ts';
import { loadConfig } from '../config/load.ts';
import { requireCommit } from '../workspace/commits.ts';
import { type EditPlan, planTerms } from './plan.ts';
import type { RecheckRequest } from './request.ts';

/** A plan with the terms that are given in place of its own, and the user's present settings for the machine. */
export async function amendedPlan(plan: EditPlan, { onto, ...terms }: RecheckRequest): Promise<EditPlan> {
  const repository = await openRepository(plan.origin.root);
  const base = onto === undefined ? plan.base : await requireCommit(repository, onto);
  // Work from elsewhere is in the checkout itself, and must not set its own terms.
  const config = await loadConfig(plan.supplied === undefined ? repository.root : undefined);
  const sandbox = terms.sandbox ?? plan.worker.sandbox !== undefined;
  const fresh = await planTerms({ ...terms, sandbox, task: plan.task }, { repository, base, config });
  const keys = Object.entries(terms).flatMap(([key, value]) => (value === undefined ? [] : [key, `${key}_ms`]));
  const changed = <Terms extends object>(all: Terms): Partial<Terms> =>
    Object.fromEntries(Object.entries(all).filter(([key]) => keys.includes(key))) as Partial<Terms>;
  return {
    ...plan,
    base,
    // These two have no flag of their own: the cure for a fault of the machine is in the user's configuration.
    withhold_env: [...new Set([...(plan.withhold_env ?? []), ...(fresh.withhold_env ?? [])])],
    worker: { ...plan.worker, ...changed(fresh.worker), sandbox: fresh.worker.sandbox },
    ...changed(fresh),
    policy: { ...plan.policy, ...changed(fresh.policy) },
  };
}
