import { type Change, type Checkout, Exit, kindOf, type Outcome } from '../../gate/index.ts';
import { commitTree, refFolderOf, setRefs, storeGit } from '../workspace/refs.ts';
import type { EditPlan } from './plan.ts';
import type { Attempt, EditState } from './state.ts';

const LONGEST_SUBJECT = 72;

/** What an attempt holds until it is judged. */
const UNJUDGED: Outcome = {
  exit: Exit.inconclusive,
  reasons: [{ code: 'not_judged', message: 'This work has not been checked.' }],
};

/** Freezes the worker's changes as a commit on the base, kept under a ref of its own. */
export async function saveAttempt(
  job: string,
  plan: EditPlan,
  state: EditState,
  checkout: Checkout,
  changes: Change[],
): Promise<Attempt> {
  const git = storeGit(plan.origin.commonDir);
  const tree = await checkout.freeze(changes);
  const commit = await commitTree(git, tree, [plan.base.id], commitMessage(job, plan));
  const attempt = state.attempts.length + 1;
  const ref = `${refFolderOf(job)}/${attempt}`;
  await setRefs(git, { [ref]: commit });
  const listed = changes.map((change) => ({ path: change.path, change: kindOf(change) }));
  return { attempt, verdict: 'failed', ...UNJUDGED, tree, commit, ref, changes: listed, verifiers: [] };
}

function commitMessage(job: string, { title, task }: EditPlan): string {
  const subject = title.length > LONGEST_SUBJECT ? `${title.slice(0, LONGEST_SUBJECT - 1)}…` : title;
  return [subject, ...(subject === task.trim() ? [] : [task.trim()]), `Agy-Gate-Job: ${job}`].join('\n\n');
}

/** Whether the job's branch is at a commit of ours, rather than one that the user has added. */
export function isOwnCommit(commit: string, { base }: EditPlan, { attempts }: EditState): boolean {
  return commit === base.id || attempts.some((attempt) => attempt.commit === commit);
}
