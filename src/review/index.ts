import type { JobResult } from '../job/record.ts';
import { runAs, type Watcher } from '../job/supervise.ts';
import type { ExploreResult } from './explore/run.ts';
import { explore as exploreKind, review as reviewKind } from './kind.ts';
import { planExplore, planReview } from './plan.ts';
import type { ExploreRequest, ReviewRequest } from './request.ts';
import type { ReviewResult } from './result.ts';
import { reviewWithoutModel } from './without-model.ts';

export type { Claim, ExploreResult } from './explore/run.ts';
export { type ExplorePlan, planExplore, planReview, type ReviewPlan } from './plan.ts';
export { renderMarkdown as reviewAsMarkdown } from './render/markdown.ts';
export { renderSarif as reviewAsSarif } from './render/sarif.ts';
export { type ExploreRequest, ExploreRequestSchema, type ReviewRequest, ReviewRequestSchema } from './request.ts';
export type { Coverage, Reproduction, ReviewFinding, ReviewResult } from './result.ts';
export { reviewWithoutModel } from './without-model.ts';

/** Reviews a change. A job that was cancelled or broke down has no `findings`; a bad request throws a `Failure`. */
export async function review(request: ReviewRequest = {}, watcher?: Watcher): Promise<ReviewResult | JobResult> {
  const plan = await planReview(request);
  return (await reviewWithoutModel(plan)) ?? runAs(reviewKind, plan, watcher);
}

/** Answers a question about a repository. A job that was cancelled or broke down has no `claims`. */
export async function explore(request: ExploreRequest = {}, watcher?: Watcher): Promise<ExploreResult | JobResult> {
  return runAs(exploreKind, await planExplore(request), watcher);
}
