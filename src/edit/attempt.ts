import { join } from 'node:path';
import { sha256 } from '../../base/files.ts';
import type { Change } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { Exit, type Outcome } from '../../base/outcome.ts';
import { VERSION } from '../../base/package.ts';
import type { Inspection } from '../../gate/inspect.ts';
import { listed } from '../../gate/judgement.ts';
import { createReceipt, type Receipt, readReceipt } from '../../gate/receipt.ts';
import type { Checkout } from '../../gate/snapshot/checkout.ts';
import type { Job } from '../job/job.ts';
import { jobFolder } from '../job/store.ts';
import {
  commitTree,
  isMerged,
  keepingRef,
  setRefs,
  storeGit,
  UNCOMMITTED,
  withoutUncommitted,
} from '../workspace/refs.ts';
import { KEY_WRITTEN } from './keys.ts';
import { commitMessage, earlierSubjects } from './land/commit.ts';
import { subjectFor, taskOf } from './land/subject.ts';
import type { EditPlan } from './plan.ts';
import { type Attempt, baseOf } from './state.ts';

/** An attempt's outcome until it is judged. */
const UNJUDGED: Outcome = {
  exit: Exit.inconclusive,
  reasons: [{ code: 'not_judged', message: 'This work has not been checked.' }],
};

export function isJudged({ reasons }: Attempt): boolean {
  return !reasons.some(({ code }) => code === 'not_judged');
}

/** Freezes the worker's changes as a commit, kept under a ref of its own. */
export async function saveAttempt(
  job: string,
  plan: EditPlan,
  earlier: Attempt[],
  checkout: Checkout,
  { changes, scope }: Pick<Inspection, 'changes' | 'scope'>,
): Promise<Attempt> {
  const git = storeGit(plan.origin.commonDir);
  const [tree, parent, message, committed] = await Promise.all([
    checkout.freeze(changes),
    parentOf(git, plan, earlier),
    commitMessageFor(git, job, plan, changes),
    withoutUncommitted(git, plan.base.id),
  ]);
  const commit = await commitTree(git, tree, [parent], message);
  const attempt = earlier.length + 1;
  const isPrivate =
    committed !== plan.base.id || message === UNCOMMITTED || scope.some(({ code }) => code === KEY_WRITTEN);
  const ref = keepingRef(job, attempt, { isPrivate });
  await setRefs(git, { [ref]: commit });
  return { attempt, verdict: 'failed', ...UNJUDGED, tree, commit, ref, changes: listed(changes), verifiers: [] };
}

/** The base, or an earlier attempt that the user has merged, so that merging again brings just the difference. */
async function parentOf(git: Git, plan: EditPlan, earlier: Attempt[]): Promise<string> {
  for (const attempt of earlier.toReversed()) {
    const isOnBase = baseOf(attempt, plan).id === plan.base.id;
    if (attempt.verdict === 'passed' && isOnBase && (await isMerged(git, attempt.commit))) return attempt.commit;
  }
  return plan.base.id;
}

async function commitMessageFor(git: Git, job: string, plan: EditPlan, changes: Change[]): Promise<string> {
  if (plan.judges === 'uncommitted') return UNCOMMITTED;
  const task = taskOf(plan);
  const paths = changes.map(({ path }) => path);
  return commitMessage(subjectFor(task, paths, await earlierSubjects(git, plan.base.id)), [task], {
    'Agy-Gate-Job': job,
  });
}

/** A new name each time: an attempt is judged again after a crash or approved, and a receipt is never overwritten. */
export function receiptPathFor(job: string, attempt: number): string {
  return join(jobFolder(job), `receipt-${attempt}-${Date.now().toString(36)}.json`);
}

/** The receipt for a tree that `job` has judged. `worker` is absent for one that no worker made. */
export function receiptFor(
  { id, plan }: Pick<Job<EditPlan>, 'id' | 'plan'>,
  judged: Omit<Attempt, 'attempt' | 'ref'>,
  envelope: string,
  worker?: Receipt['worker'],
): Promise<Receipt> {
  const { base, policy, setup, prove, holdout, network } = plan;
  const sandbox = plan.worker.sandbox ? 'on' : 'off';
  const terms = { setup, prove, holdout: holdout !== undefined, network: network || sandbox === 'off' };
  return createReceipt(
    { ...judged, base: base.id, policy, envelope_sha256: sha256(envelope), sandbox },
    { gate_version: VERSION, job: { id, commit: judged.commit, ...terms }, worker },
  );
}

export async function presentWorker(job: Job<EditPlan>, model?: string): Promise<Receipt['worker']> {
  const { worker } = job.plan;
  const agy_version = (await job.agy()).version;
  return { agy_version, model: model ?? worker.model ?? null, persona: worker.persona, usage: { ...job.usage } };
}

/** Who made the work, by the latest receipt that says. */
export async function earlierWorker(attempts: Attempt[]): Promise<Receipt['worker']> {
  const path = attempts.findLast(({ receipt }) => receipt)?.receipt;
  return path === undefined ? undefined : (await readReceipt(path).catch(() => undefined))?.worker;
}
