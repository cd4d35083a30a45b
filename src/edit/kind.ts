import type { Job } from '../job/job.ts';
import type { JobKind } from '../job/kind.ts';
import { adviceNotes, adviseAfterGate } from '../models/advice.ts';
import { branchOf } from '../workspace/refs.ts';
import type { EditPlan } from './plan.ts';
import { renderEdit } from './render.ts';
import { type EditOutcome, findingsOf } from './result.ts';

export const edit: JobKind<EditPlan, EditOutcome> = {
  continues: true,
  render: renderEdit,
  run,
  reopen: async (job, followUp) => (await import('./reopen.ts')).reopenEdit(job, followUp),
  workOf: async (job) => (await import('./work.ts')).workOf(job),
  canSpareWorkspace: async (job) => (await import('./leftovers.ts')).canSpareWorkspace(job),
  forgetWorkspace: async (job, lease) => (await import('./discard.ts')).forgetWorkspace(job, lease),
  discard: async (job) => (await import('./discard.ts')).discardEdit(job),
};

async function run(job: Job<EditPlan>): Promise<EditOutcome> {
  const session = new (await import('./session.ts')).EditSession(job);
  const { exit, reasons } = await session.run().catch((error: unknown) => job.outcomeOf(error));
  const worktree = await session.close();
  const { attempts } = session.state;
  const last = attempts.at(-1);
  for (const note of last?.notes ?? []) job.note(note);
  // Advice on the model means nothing where none was asked.
  const advice = session.hasAsked ? adviseAfterGate({ exit, reasons }, job.plan.worker.model) : undefined;
  for (const note of adviceNotes(advice)) job.note(note);
  return {
    exit,
    reasons,
    ...findingsOf(last),
    approval: last?.approval,
    branch: branchOf(job.id),
    base: job.plan.base.id,
    commit: last?.commit ?? null,
    tree: last?.tree ?? null,
    receipt: last?.receipt ?? null,
    attempts,
    own_work: (job.plan.judges && last?.tree === job.plan.supplied) || undefined,
    worktree,
    ...(advice && { advice: [advice] }),
  };
}
