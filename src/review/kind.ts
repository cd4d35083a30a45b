import type { Outcome } from '../../base/outcome.ts';
import type { Job } from '../job/job.ts';
import type { JobKind } from '../job/kind.ts';
import { stateOf } from '../job/record.ts';
import { renderExploration } from './explore/render.ts';
import { type ExploreResult, runExploration } from './explore/run.ts';
import type { ExplorePlan, ReviewPlan } from './plan.ts';
import { readOnly, reviewReadOnly } from './read-only.ts';
import { renderTerminal } from './render/terminal.ts';
import type { ReviewResult } from './result.ts';
import { adoptObjects, dropObjects } from './target/objects.ts';
import type { Source } from './target/subject.ts';

export const review: JobKind<ReviewPlan, ReviewResult> = {
  continues: false,
  // A job's notes are printed beside its result.
  render: (result) => renderTerminal({ ...result, notes: [] }),
  run: (job) =>
    withObjects(job, job.plan.subject, async (subject) => {
      const { reproduction } = job.plan;
      const result = await reviewReadOnly(job, { ...job.plan, subject });
      if (!reproduction) return result;
      return (await import('./reproduce/index.ts')).withReproductions(job, reproduction, subject, result);
    }),
  async discard(job, { reproduction }) {
    // Only a job that was killed has left its worktree registered.
    if (reproduction)
      await (await import('../workspace/worktree.ts')).forgetWorktree(reproduction.terms.origin.commonDir, job);
    return [];
  },
};

export const explore: JobKind<ExplorePlan, ExploreResult> = {
  continues: false,
  render: (result) => renderExploration({ ...result, notes: [] }),
  run: (job) =>
    withObjects(job, job.plan, (plan) => readOnly(job, plan, plan, [], (worker) => runExploration(plan, worker))),
};

/** The frozen objects are kept only for as long as the job could be resumed. */
async function withObjects<S extends Source, T extends Outcome>(
  job: Job,
  planned: S,
  work: (source: S) => Promise<T>,
): Promise<T> {
  const source = { ...planned, objects: adoptObjects(planned.objects, job.folder) };
  const result = await work(source);
  if (!['failed', 'cancelled'].includes(stateOf(result.exit))) dropObjects(source);
  return result;
}
