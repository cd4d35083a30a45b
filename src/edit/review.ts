import { Exit, Failure, type Reason } from '../../base/outcome.ts';
import type { Evidence } from '../../gate/evidence.ts';
import { reaches } from '../../gate/grounding/verdict.ts';
import { isRejected, needsVerifying } from '../../gate/verdict.ts';
import type { Job } from '../job/job.ts';
import type { ReviewFinding } from '../review/result.ts';
import type { EditPlan } from './plan.ts';
import type { Attempt, EditState } from './state.ts';

const NOT_REVIEWED: Reason = {
  code: 'not_reviewed',
  message: 'The job asks for a review, and this work has had none, since recheck calls no model. `continue` gets one.',
};

const VERDICTS: Exit[] = [Exit.passed, Exit.scope, Exit.inconclusive];

/**
 * Adds a review to the evidence, unless that rejects the work already. Held work is reviewed too, so that approving
 * it skips nothing. A tree is reviewed once: a second opinion might merely be a luckier one.
 */
export async function withReview(
  job: Job<EditPlan>,
  state: EditState,
  attempt: Attempt,
  evidence: Evidence,
): Promise<{ review?: Reason[]; reviewed: Evidence }> {
  const known = state.attempts.findLast(({ tree, review }) => tree === attempt.tree && review)?.review;
  if (!needsVerifying(evidence) || isRejected(evidence)) return { review: known, reviewed: evidence };
  const review = known ?? (state.phase === 'rechecking' ? undefined : await objections(job, state, attempt.tree));
  return { review, reviewed: withObjections(evidence, review ?? [NOT_REVIEWED]) };
}

export function withObjections(evidence: Evidence, holds: Reason[]): Evidence {
  const notes = holds.length === 0 ? ['A grounded review of the change found nothing serious.'] : [];
  return { ...evidence, proofs: [...(evidence.proofs ?? []), { holds, notes }] };
}

async function objections(job: Job<EditPlan>, { follow_ups }: EditState, tree: string): Promise<Reason[]> {
  const { origin, base, task } = job.plan;
  const context = ['The change was asked for in these words:', task, ...follow_ups].join('\n\n');
  const change = { root: origin.root, before: base.tree, tree, description: `the change of ${job.id}`, context };
  const { reviewWithin } = await import('../review/within.ts');
  const { exit, reasons, findings, fail_on } = await reviewWithin(job, change);
  const [cause, ...details] = reasons;
  if (cause && !VERDICTS.includes(exit)) throw new Failure(exit, cause, details);
  const doubts = exit === Exit.inconclusive ? reasons : [];
  return [
    ...findings.filter((finding) => reaches(finding, fail_on)).map(holdFor),
    ...doubts.map(({ path, message }) => ({
      code: 'review_inconclusive',
      path,
      message: `The review is inconclusive: ${message}`,
    })),
  ];
}

/** The finding's id outlasts a change of wording, so an approval goes by it. */
function holdFor({ id, file, line, severity, title, problem, fix }: ReviewFinding): Reason {
  const message = `[${id}] line ${line}: ${title} (${severity})\n${problem}\nFix: ${fix}`;
  return { code: 'review_finding', path: file, message };
}
