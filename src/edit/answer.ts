import { diffTrees } from '../../base/git/objects.ts';
import { Exit, type Outcome } from '../../base/outcome.ts';
import { type Envelope, type EnvelopeReading, readEnvelope, WorkerEnvelopeSchema } from '../../gate/envelope.ts';
import { listed } from '../../gate/judgement.ts';
import type { Job } from '../job/job.ts';
import type { Bench } from './bench.ts';
import { placeBranch } from './branch.ts';
import { watchCheckout } from './outside.ts';
import type { EditPlan } from './plan.ts';
import type { EditState } from './state.ts';

/** The account of what is in the worktree, or why there is none. */
export interface Answer {
  envelope: string;
  reading: EnvelopeReading;
  failure?: Outcome;
  /** Absent for a tree that was made elsewhere. */
  worker?: { model?: string };
}

export function accountIn(envelope: string): Answer {
  return { envelope, reading: readEnvelope(Buffer.from(envelope)) };
}

/** One turn of agy in the worktree. */
export async function workerAnswer(
  job: Job<EditPlan>,
  bench: Bench,
  state: EditState,
  prompt: string,
): Promise<Answer> {
  const checkoutChanged = job.plan.worker.sandbox ? undefined : await watchCheckout(job.plan.origin);
  const turn = await bench.hostWorker((place) =>
    job.ask({
      ...place,
      phase: state.attempts.at(-1)?.verdict === 'rejected' ? 'repairing' : 'working',
      prompt,
      access: 'edit',
      schema: WorkerEnvelopeSchema,
      conversation: job.conversation,
      standsAlone: true,
    }),
  );
  if (turn.conversationLost) job.note('agy had lost the conversation, so the worker started anew with the whole task.');
  const strayWrite = (await checkoutChanged?.()) ?? (await undoGitChanges(job, bench, state));
  const failure = turn.exit === Exit.strayWrite ? turn : (strayWrite ?? (turn.exit === Exit.passed ? undefined : turn));
  return {
    ...accountIn(JSON.stringify(turn.structured ?? null)),
    failure: failure && { exit: failure.exit, reasons: failure.reasons },
    worker: { model: turn.model },
  };
}

/** Without a sandbox the worker can commit, or break the worktree's link. Its files are judged all the same. */
async function undoGitChanges(job: Job<EditPlan>, { worktree }: Bench, state: EditState): Promise<Outcome | undefined> {
  const intact = worktree.isIntact;
  if (intact && job.plan.worker.sandbox) return undefined;
  await placeBranch(job, state);
  await worktree.attach();
  const reason = { code: 'worktree_link_changed', path: '.git', message: 'was removed or redirected by the worker' };
  return intact ? undefined : { exit: Exit.strayWrite, reasons: [reason] };
}

/** A tree without a worker has nobody to declare it, so its envelope lists just what git sees. */
export async function suppliedAnswer(bench: Bench, tree: string): Promise<Answer> {
  await bench.lay(tree);
  const changes = await diffTrees(bench.checkout.git, bench.checkout.tree, tree);
  const envelope: Envelope = {
    status: 'completed',
    summary: `The tree ${tree}, made elsewhere.`,
    files_changed: listed(changes),
    risks: [],
    open_questions: [],
    confidence: 1,
    requires_human: false,
  };
  // It is ours, so the limits on a worker's envelope do not bind it.
  return { envelope: JSON.stringify(envelope), reading: { envelope } };
}
