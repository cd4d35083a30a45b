import type { Job } from '../job/job.ts';
import type { JobKind } from '../job/kind.ts';
import { branchOf } from '../workspace/refs.ts';
import type { EditPlan } from './plan.ts';
import { type EditOutcome, findingsOf, renderEdit } from './result.ts';

export const edit: JobKind<EditPlan, EditOutcome> = {
  continues: true,
  render: renderEdit,
  run,
  requireReopenable: async (job, plan) => (await import('./branch.ts')).requireOwnBranch(job, plan),
  workOf: async (job, plan, applied) => (await import('./work.ts')).workOf(job, plan, applied),
  discard: async (job, plan) => (await import('./discard.ts')).discardEdit(job, plan),
};

async function run(job: Job<EditPlan>): Promise<EditOutcome> {
  const session = new (await import('./session.ts')).EditSession(job);
  const { exit, reasons } = await session.run().catch((error: unknown) => job.outcomeOf(error));
  const { state, bench } = session;
  bench.workspace.close();
  if (!state.unsaved) await bench.worktree.detach();
  // An envelope that awaits its verdict may name files by their paths in this very workspace.
  if (!state.unsaved && state.pending === undefined) bench.workspace.release(job.plan.worker.pool_size);
  const last = state.attempts.at(-1);
  for (const note of last?.notes ?? []) job.note(note);
  return {
    exit,
    reasons,
    ...findingsOf(last),
    branch: branchOf(job.id),
    base: job.plan.base.id,
    commit: last?.commit ?? null,
    tree: last?.tree ?? null,
    receipt: last?.receipt ?? null,
    attempts: state.attempts,
    worktree: state.unsaved ? bench.root : undefined,
  };
}
