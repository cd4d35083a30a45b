import { outcomeOf } from '../../base/outcome.ts';
import type { Job } from '../job/job.ts';
import type { JobKind } from '../job/kind.ts';
import type { GraphPlan } from './graphify/plan.ts';
import { renderText } from './render.ts';
import { TEXT_TASKS } from './table.ts';
import type { TextOutcome, TextPlan } from './task.ts';

export const text: JobKind<TextPlan, TextOutcome & { task: string }> = {
  continues: true,
  render: renderText,
  async run(job) {
    const outcome = await perform(job).catch((error: unknown) => ({ ...outcomeOf(error), response: '' }));
    // A follow-up replaces the result, so the log keeps every answer.
    if (outcome.response !== '') job.journal.log(`answer:\n${outcome.response}`);
    return { ...outcome, task: job.plan.task };
  },
};

async function perform(job: Job<TextPlan>): Promise<TextOutcome> {
  if (job.plan.task === 'graphify') return (await import('./graphify/update.ts')).runGraphUpdate(job as Job<GraphPlan>);
  const task = TEXT_TASKS.find(({ name }) => name === job.plan.task);
  if (!task) throw new Error(`This agy-gate has no task "${job.plan.task}".`);
  return task.perform(job);
}
