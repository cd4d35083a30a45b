import { join } from 'node:path';
import { sha256 } from '../../base/files.ts';
import type { Change } from '../../base/git/change.ts';
import type { Git } from '../../base/git/git.ts';
import { Exit, type Outcome } from '../../base/outcome.ts';
import { listed } from '../../gate/judgement.ts';
import type { Checkout } from '../../gate/snapshot/checkout.ts';
import type { Job } from '../job/job.ts';
import { saveReceipt } from '../receipt/save.ts';
import { commitTree, isMerged, refFolderOf, setRefs, storeGit } from '../workspace/refs.ts';
import type { EditPlan } from './plan.ts';
import type { Attempt, EditState } from './state.ts';

const LONGEST_SUBJECT = 72;

/** What an attempt holds until it is judged. */
const UNJUDGED: Outcome = {
  exit: Exit.inconclusive,
  reasons: [{ code: 'not_judged', message: 'This work has not been checked.' }],
};

/** Freezes the worker's changes as a commit, kept under a ref of its own. */
export async function saveAttempt(
  job: string,
  plan: EditPlan,
  state: EditState,
  checkout: Checkout,
  changes: Change[],
): Promise<Attempt> {
  const git = storeGit(plan.origin.commonDir);
  const tree = await checkout.freeze(changes);
  const commit = await commitTree(git, tree, [await parentOf(git, plan, state)], commitMessage(job, plan));
  const attempt = state.attempts.length + 1;
  const ref = `${refFolderOf(job)}/${attempt}`;
  await setRefs(git, { [ref]: commit });
  return { attempt, verdict: 'failed', ...UNJUDGED, tree, commit, ref, changes: listed(changes), verifiers: [] };
}

/** The base, or an earlier attempt that the user has merged, so that merging again brings just the difference. */
async function parentOf(git: Git, { base }: EditPlan, { attempts }: EditState): Promise<string> {
  for (const { verdict, commit } of attempts.toReversed()) {
    if (verdict === 'passed' && (await isMerged(git, commit))) return commit;
  }
  return base.id;
}

function commitMessage(job: string, { title, task }: EditPlan): string {
  const subject = title.length > LONGEST_SUBJECT ? `${title.slice(0, LONGEST_SUBJECT - 1)}…` : title;
  return [subject, ...(subject === task.trim() ? [] : [task.trim()]), `Agy-Gate-Job: ${job}`].join('\n\n');
}

/** Gives the receipt's path. `turn` is absent for a tree that no worker made. */
export async function writeAttemptReceipt(
  job: Job<EditPlan>,
  attempt: Attempt,
  envelope: string,
  turn?: { model?: string },
): Promise<string> {
  const { base, policy, worker, setup, prove, holdout, network } = job.plan;
  // An attempt is judged again after a crash, and a receipt is never overwritten.
  const path = join(job.folder, `receipt-${attempt.attempt}-${Date.now().toString(36)}.json`);
  const terms = { setup, prove, holdout: holdout !== undefined, network: network || !worker.sandbox };
  await saveReceipt(
    path,
    { ...attempt, base: base.id, policy, envelope_sha256: sha256(envelope), sandbox: worker.sandbox ? 'on' : 'off' },
    {
      job: { id: job.id, commit: attempt.commit, ...terms },
      worker: turn && {
        agy_version: (await job.agy()).version,
        model: turn.model ?? worker.model ?? null,
        persona: worker.persona,
        usage: { ...job.usage },
      },
    },
  );
  return path;
}
