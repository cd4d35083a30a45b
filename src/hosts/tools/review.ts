import { startJob } from '../../job/background.ts';
import {
  ExploreRequestSchema,
  planExplore,
  planReview,
  ReviewRequestSchema,
  reviewWithoutModel,
} from '../../review/index.ts';
import { renderTerminal } from '../../review/render/terminal.ts';
import { brief, started } from './replies.ts';
import { defineTool, namedPersona } from './tool.ts';

export const review = defineTool({
  name: 'review',
  description:
    'Has agy review code, by default the uncommitted work, in a read-only snapshot. A finding counts only if the code it quotes is really there. Sends the code to Google.',
  effect: 'starts',
  schema: ReviewRequestSchema.omit({ sandbox: true, shell: true }).extend(namedPersona),
  async call(request, { boundary }) {
    const repo = await boundary.folder(request.repo);
    for (const file of request.files ?? []) boundary.readable(file, repo);
    const plan = await planReview({
      ...request,
      repo,
      job: request.job && boundary.job(request.job),
      previous: request.previous && boundary.readable(request.previous, repo),
    });
    if (plan.reproduction) boundary.requireCopiesWithin(plan.reproduction.terms);
    const settled = await reviewWithoutModel(plan);
    if (!settled) return started(await startJob(plan));
    const { exit, reasons, verdict } = settled;
    return { exit, reasons: brief(reasons), verdict, report: renderTerminal(settled) };
  },
});

export const explore = defineTool({
  name: 'explore',
  description:
    "Has agy answer a question about the repository from a read-only snapshot, with quotes that are checked. Sends the repository's content to Google.",
  effect: 'starts',
  schema: ExploreRequestSchema.omit({ sandbox: true, shell: true }).extend(namedPersona),
  async call(request, { boundary }) {
    return started(await startJob(await planExplore({ ...request, repo: await boundary.folder(request.repo) })));
  },
});
