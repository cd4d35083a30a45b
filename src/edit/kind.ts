import { type Outcome, outcomeOf } from '../../gate/index.ts';
import type { Job } from '../job/job.ts';
import type { JobKind } from '../job/kind.ts';
import { branchOf } from '../workspace/refs.ts';
import type { EditPlan } from './plan.ts';
import { type EditOutcome, renderEdit } from './result.ts';

export const edit: JobKind<EditPlan, EditOutcome> = {
  continues: true,
  render: renderEdit,
  run,
  discard: async (job, plan) => (await import('./discard.ts')).discardEdit(job, plan),
};

async function run(job: Job<EditPlan>): Promise<EditOutcome> {
  const session = new (await import('./session.ts')).EditSession(job);
  const { exit, reasons }: Outcome = await session.run().catch(outcomeOf);
  const { state, bench } = session;
  if (state.unsaved) {
    bench.workspace.close();
  } else {
    await bench.worktree.detach();
    bench.workspace.release(job.plan.worker.pool_size);
  }
  const last = state.attempts.at(-1);
  return {
    exit,
    reasons,
    branch: branchOf(job.id),
    base: job.plan.base.id,
    commit: last?.commit ?? null,
    tree: last?.tree ?? null,
    receipt: last?.receipt ?? null,
    attempts: state.attempts,
    worktree: state.unsaved ? bench.root : undefined,
  };
}
