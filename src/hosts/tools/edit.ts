import { join } from 'node:path';
import * as z from 'zod';
import { PASSED } from '../../../base/outcome.ts';
import { applyJob } from '../../edit/apply/apply.ts';
import { renderApplied } from '../../edit/apply/render.ts';
import { candidateOf, patchOf, rescueEdits } from '../../edit/candidate.ts';
import { planEdit } from '../../edit/plan.ts';
import { EditRequestSchema } from '../../edit/request.ts';
import { startJob } from '../../job/background.ts';
import { headline } from '../../render/judgement.ts';
import { reasonLines } from '../../render/reasons.ts';
import { printable } from '../../render/text.ts';
import { jobArgument } from './jobs.ts';
import { brief, offsetArgument, page, started } from './replies.ts';
import { defineTool, namedPersona } from './tool.ts';

const attemptArgument = z.int().min(1).optional().describe('An earlier attempt. Default: the latest.');

/** `copy` would hand agy the files that the user keeps out of git, so it is theirs to set. */
const RunSchema = EditRequestSchema.omit({ sandbox: true, network: true, copy: true }).extend(namedPersona);

export const run = defineTool({
  name: 'run',
  description:
    "Has agy make a bounded edit in a worktree of its own, then checks it with an independent gate. The user's files stay as they are until apply. Give `only` and `verify`, and `setup` if the verifiers need dependencies. Sends the repository's content to Google.",
  effect: 'starts',
  schema: RunSchema,
  async call(request, { boundary }) {
    const repo = await boundary.folder(request.repo);
    const holdout = request.holdout && boundary.readable(request.holdout, repo);
    // On even where the user's configuration turns it off: that was for commands which they type themselves.
    const plan = await planEdit({ ...request, repo, holdout, sandbox: 'on' });
    boundary.requireCopiesWithin(plan);
    return started(await startJob(plan));
  },
});

export const diff = defineTool({
  name: 'diff',
  description: "Shows an edit job's change, and anything held against it. Read it before apply.",
  effect: 'reads',
  schema: z.strictObject({
    job: jobArgument,
    attempt: attemptArgument,
    stat: z.boolean().optional().describe('Only the names and sizes of the changes.'),
    offset: offsetArgument,
  }),
  async call({ job, attempt, stat, offset }, { boundary }) {
    await rescueEdits(boundary.job(job));
    const candidate = await candidateOf(job, attempt);
    const { verdict, exit, reasons, tree } = candidate.attempt;
    const patch = printable((await patchOf(candidate, { stat })).toString());
    const text = [headline(verdict, exit), ...reasonLines(reasons), '', patch].join('\n');
    return { ...PASSED, job: candidate.job, verdict, tree, objections: brief(reasons), ...page(text, 'diff', offset) };
  },
});

export const apply = defineTool({
  name: 'apply',
  description:
    "Brings a passed job's change into the user's working files, all of it or none. Nothing is staged or committed. Held or rejected work is refused: only the user can take that.",
  effect: 'overwrites',
  schema: z.strictObject({ job: jobArgument, attempt: attemptArgument }),
  async call(request, { boundary }) {
    const { job, plan, attempt } = await candidateOf(boundary.job(request.job), request.attempt);
    await boundary.folder(plan.origin.root);
    for (const { path } of attempt.changes) boundary.requireWritable(join(plan.origin.root, path));
    return { ...PASSED, job, report: renderApplied(await applyJob(job, { attempt: attempt.attempt })) };
  },
});
