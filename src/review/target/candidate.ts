import { jobStatus } from '../../job/status.ts';
import type { Span } from './subject.ts';

/** The change that an edit job last froze, whatever its verdict. */
export async function spanOfJob(name: string): Promise<Span & { repo: string }> {
  const { job, plan, attempt } = await (await import('../../edit/candidate.ts')).candidateOf(name);
  const { title, state } = jobStatus(job);
  return {
    description: `job ${job}, whose task was: ${title}`,
    repo: plan.origin.root,
    before: plan.base.tree,
    tree: attempt.tree,
    start: plan.base,
    commit: attempt.commit,
    notes: [`This is a second opinion, not acceptance: ${job} is still ${state}.`],
  };
}
