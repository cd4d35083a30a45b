import { existsSync } from 'node:fs';
import { openRepository } from '../../base/git/repository.ts';
import { Checkout } from '../../gate/snapshot/checkout.ts';
import type { Work } from '../job/kind.ts';
import { isMerged, storeGit } from '../workspace/refs.ts';
import { holdsAllOf } from './apply/merge.ts';
import type { EditPlan } from './plan.ts';
import { readEditState } from './state.ts';

/** Whether the user has the job's change, so that its attempts are not the only copy. */
export async function workOf(job: string, plan: EditPlan, applied: boolean): Promise<Work | undefined> {
  const { attempts, unsaved, applied: places = {} } = readEditState(job);
  const last = attempts.at(-1);
  if (unsaved && !applied) return 'waiting';
  if (!last || attempts.every(({ changes }) => changes.length === 0)) return applied ? 'landed' : undefined;
  const { commonDir } = plan.origin;
  if (last.verdict === 'passed' && existsSync(commonDir) && (await isMerged(storeGit(commonDir), last.commit)))
    return 'landed';
  if (!applied) return 'waiting';
  for (const root of Object.keys(places)) if (await isHeldAt(root, plan, last.tree)) return 'landed';
  return 'undone';
}

async function isHeldAt(root: string, plan: EditPlan, tree: string): Promise<boolean> {
  if (!existsSync(root)) return false;
  const repository = await openRepository(root);
  const checkout = Checkout.of(repository, plan.base.tree, { trusted: true, conventions: plan.origin.conventions });
  return holdsAllOf(checkout, repository, tree).finally(() => checkout.close());
}
