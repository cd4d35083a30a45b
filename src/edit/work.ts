import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import { openRepository } from '../../base/git/repository.ts';
import { Checkout } from '../../gate/snapshot/checkout.ts';
import type { Work } from '../job/kind.ts';
import { readRecord } from '../job/store.ts';
import { isKept, isMerged, storeGit } from '../workspace/refs.ts';
import { historyOf, isAsApplied } from './apply/history.ts';
import { applied as journal } from './apply/journal.ts';
import { holdsAllOf } from './apply/merge.ts';
import { landingsOf } from './land/record.ts';
import { locatedPlan } from './origin.ts';
import type { EditPlan } from './plan.ts';
import { type Attempt, baseOf, readEditState } from './state.ts';

/** `gc` asks of every job at once, and a comparison takes several processes. */
const inTurn = pLimit(4);

/** Whether the user has the job's change, so that its attempts are not the only copy. */
export async function workOf(job: string): Promise<Work | undefined> {
  const [plan, { applied_at }] = [await locatedPlan(job), readRecord(job)];
  const { attempts, phase, applied: places = {} } = readEditState(job);
  const last = attempts.at(-1);
  const git = existsSync(plan.origin.commonDir) ? storeGit(plan.origin.commonDir) : undefined;
  if (git && (await isKept(git, job, attempts.length + 1))) return 'unrecorded';
  if (phase === 'editing' && !applied_at) return 'waiting';
  if (!last || attempts.every(({ changes }) => changes.length === 0)) return applied_at ? 'landed' : undefined;
  const landed = landingsOf(job).filter(({ source }) => source === last.tree);
  for (const { commit } of [...(last.verdict === 'passed' ? [last] : []), ...landed])
    if (git && (await isMerged(git, commit))) return 'landed';
  // A verdict on the user's own work is only an answer.
  if (plan.judges && last.tree === plan.supplied && !applied_at) return undefined;
  if (!applied_at && landed.length === 0) return 'waiting';
  for (const root of new Set([plan.origin.root, ...Object.keys({ ...places, ...journal.read(job) })]))
    if (isAsApplied(root, job, last.tree) || (await inTurn(isHeldAt, root, job, plan, last))) return 'landed';
  return applied_at ? 'undone' : 'waiting';
}

async function isHeldAt(root: string, job: string, plan: EditPlan, attempt: Attempt): Promise<boolean> {
  const { tree } = attempt;
  if (!existsSync(root)) return false;
  const repository = await openRepository(root);
  const checkout = Checkout.of(repository, baseOf(attempt, plan).tree, {
    trusted: true,
    conventions: plan.origin.conventions,
  });
  const target = { repository, checkout };
  try {
    return await holdsAllOf(target, tree, (await historyOf(job, target, tree)).files);
  } finally {
    checkout.close();
  }
}
