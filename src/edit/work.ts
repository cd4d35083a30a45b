import { existsSync } from 'node:fs';
import { openRepository } from '../../base/git/repository.ts';
import { Checkout } from '../../gate/snapshot/checkout.ts';
import type { Work } from '../job/kind.ts';
import { isMerged, refFolderOf, storeGit } from '../workspace/refs.ts';
import { historyOf } from './apply/history.ts';
import { applied as journal } from './apply/journal.ts';
import { holdsAllOf } from './apply/merge.ts';
import { locatedPlan } from './origin.ts';
import type { EditPlan } from './plan.ts';
import { readEditState } from './state.ts';

/** Whether the user has the job's change, so that its attempts are not the only copy. */
export async function workOf(job: string, _plan: EditPlan, applied: boolean): Promise<Work | undefined> {
  const plan = await locatedPlan(job);
  const { attempts, unsaved, applied: places = {} } = readEditState(job);
  const last = attempts.at(-1);
  const git = existsSync(plan.origin.commonDir) ? storeGit(plan.origin.commonDir) : undefined;
  if (await git?.text(['for-each-ref', `${refFolderOf(job)}/${attempts.length + 1}`])) return 'unrecorded';
  if (unsaved && !applied) return 'waiting';
  if (!last || attempts.every(({ changes }) => changes.length === 0)) return applied ? 'landed' : undefined;
  if (last.verdict === 'passed' && git && (await isMerged(git, last.commit))) return 'landed';
  if (!applied) return 'waiting';
  for (const root of Object.keys({ ...places, ...journal.read(job) }))
    if (await isHeldAt(root, job, plan, last.tree)) return 'landed';
  return 'undone';
}

async function isHeldAt(root: string, job: string, plan: EditPlan, tree: string): Promise<boolean> {
  if (!existsSync(root)) return false;
  const repository = await openRepository(root);
  const checkout = Checkout.of(repository, plan.base.tree, { trusted: true, conventions: plan.origin.conventions });
  const target = { repository, checkout };
  try {
    return await holdsAllOf(target, tree, (await historyOf(job, target, tree)).files);
  } finally {
    checkout.close();
  }
}
