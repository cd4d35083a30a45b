import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Checkout, openRepository, removeTree } from '../../gate/index.ts';
import type { Work } from '../job/kind.ts';
import { branchOf, storeGit } from '../workspace/refs.ts';
import { planMerge } from './apply/merge.ts';
import type { EditPlan } from './plan.ts';
import { readEditState } from './state.ts';

/** Whether the user has the job's change, so that its attempts are not the only copy. */
export async function workOf(job: string, plan: EditPlan, applied: boolean): Promise<Work | undefined> {
  const { attempts, unsaved, applied: places = {} } = readEditState(job);
  const last = attempts.at(-1);
  if (unsaved && !applied) return 'waiting';
  if (!last || attempts.every(({ changes }) => changes.length === 0)) return applied ? 'landed' : undefined;
  if (last.verdict === 'passed' && (await isMerged(plan, last.commit))) return 'landed';
  if (!applied) return 'waiting';
  for (const root of Object.keys(places)) if (await holdsAllOf(root, plan, last.tree)) return 'landed';
  return 'undone';
}

/** Whether a branch that is no job's has the commit. */
async function isMerged({ origin }: EditPlan, commit: string): Promise<boolean> {
  if (!existsSync(origin.commonDir)) return false;
  const args = ['for-each-ref', '--format=%(refname)', `--contains=${commit}`, 'refs/heads'];
  const branches = await storeGit(origin.commonDir).text(args);
  return branches.split('\n').some((ref) => ref !== '' && !ref.startsWith(`refs/heads/${branchOf('')}`));
}

/** Whether applying `tree` to the checkout again would have nothing to do. */
async function holdsAllOf(root: string, plan: EditPlan, tree: string): Promise<boolean> {
  if (!existsSync(root)) return false;
  const repository = await openRepository(root);
  const checkout = Checkout.of(repository, plan.base.tree, { trusted: true, conventions: plan.origin.conventions });
  const scratch = mkdtempSync(join(tmpdir(), 'agy-gate-'));
  try {
    const { writes, conflicts } = await planMerge(checkout, repository, tree, undefined, scratch);
    return writes.length + conflicts.length === 0;
  } finally {
    checkout.close();
    removeTree(scratch);
  }
}
