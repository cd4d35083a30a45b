import { join } from 'node:path';
import * as z from 'zod';
import { PASSED } from '../../../base/outcome.ts';
import { applyJob } from '../../edit/apply/apply.ts';
import { renderApplied } from '../../edit/apply/render.ts';
import { type Candidate, candidateOf, patchOf, rescueEdits } from '../../edit/candidate.ts';
import { planJudge } from '../../edit/judge.ts';
import { LandRequestSchema, landJob } from '../../edit/land/land.ts';
import { renderLanded } from '../../edit/land/render.ts';
import { planEdit } from '../../edit/plan.ts';
import { openRecheck } from '../../edit/recheck.ts';
import { EditRequestSchema, JudgeRequestSchema, RecheckRequestSchema } from '../../edit/request.ts';
import type { SideWatcher } from '../../edit/side-job.ts';
import { jobToTake } from '../../fleet/take.ts';
import { detach, startJob } from '../../job/background.ts';
import { jobStatus } from '../../job/status.ts';
import { reportRows } from '../../render/judgement.ts';
import { headline, labelled } from '../../render/layout.ts';
import { printable } from '../../render/text.ts';
import type { Boundary } from './boundary.ts';
import { jobArgument, requireConfined } from './jobs.ts';
import { brief, offsetArgument, paged, started } from './replies.ts';
import { defineTool, namedPersona, type ToolContext } from './tool.ts';

const attemptArgument = z.int().min(1).optional().describe('An earlier attempt. Default: the latest.');

const takenArgument = z.string().describe("A job's id, or a combined fleet's.");

/** `copy` would hand over the files that the user keeps out of git, so it is theirs to set, as the sandbox is. */
const THE_USERS = { sandbox: true, network: true, copy: true } as const;
const RunSchema = EditRequestSchema.omit(THE_USERS).extend(namedPersona);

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
  call({ job: name, attempt, stat, offset }, { boundary }) {
    const { job, state, started_at } = jobStatus(boundary.job(name));
    return paged(JSON.stringify([job, state, started_at, attempt, stat]), 'diff', offset, async () => {
      await rescueEdits(job);
      const candidate = await candidateOf(job, attempt);
      const { verdict, exit, reasons, tree } = candidate.attempt;
      const patch = printable((await patchOf(candidate, { stat })).toString());
      const rows = labelled(reportRows({ ...candidate.attempt, changes: [] }));
      const report = [headline(verdict, exit), ...rows, '', patch].join('\n');
      return { ...PASSED, job, verdict, tree, objections: brief(reasons), report };
    });
  },
});

export const judge = defineTool({
  name: 'judge',
  description:
    "Gates a commit, a branch or (by default) the uncommitted work, whoever wrote it, as it would gate agy's: tests against the base's, weakened checks and probes. It calls no model.",
  effect: 'starts',
  schema: JudgeRequestSchema.omit(THE_USERS),
  async call(request, { boundary }) {
    const repo = await boundary.folder(request.repo);
    const holdout = request.holdout && boundary.readable(request.holdout, repo);
    const plan = await planJudge({ ...request, repo, holdout, sandbox: 'on' });
    boundary.requireCopiesWithin(plan);
    return started(await startJob(plan));
  },
});

export const recheck = defineTool({
  name: 'recheck',
  description:
    "Gates a job's work again without the model: to mend a mistake in its terms, or on a new base. What is given replaces the job's own, for later turns too. Never use it to loosen terms that the user chose.",
  effect: 'starts',
  // To lift a hold by other terms would be to approve it.
  schema: RecheckRequestSchema.omit({
    ...THE_USERS,
    protect: true,
    unprotect: true,
    allow_dependency: true,
    prove: true,
    probe_time: true,
    holdout: true,
  }).extend({ job: jobArgument }),
  async call({ job: name, ...request }, { boundary }) {
    const { job, plan } = await ownCandidate(boundary, name);
    requireConfined(job, plan, 'recheck');
    return started(await detach(await openRecheck(job, request)));
  },
});

export const apply = defineTool({
  name: 'apply',
  description:
    "Brings a passed job's change into the user's working files, all of it or none. If those have moved on, it first runs the verifiers on the merge, and refuses on a new failure. Nothing is staged or committed. Held or rejected work is refused: only the user can take that.",
  effect: 'overwrites',
  schema: z.strictObject({ job: takenArgument, attempt: attemptArgument }),
  async call(request, context) {
    const { boundary } = context;
    const { job, plan, attempt } = await ownCandidate(boundary, request.job, request.attempt);
    for (const { path } of attempt.changes) boundary.requireWritable(join(plan.origin.root, path));
    const applied = await applyJob(job, { attempt: attempt.attempt }, confinedWatcher(job, context));
    return { ...PASSED, job, report: renderApplied(applied) };
  },
});

export const land = defineTool({
  name: 'land',
  description:
    "Commits a passed job's change on a new branch, as the user, gated on that base, and writes a pull request's body. It touches no working file and pushes nothing: give the user the commands that it prints.",
  effect: 'creates',
  schema: LandRequestSchema.extend({ job: takenArgument }),
  async call({ job: name, ...request }, context) {
    const { job } = await ownCandidate(context.boundary, name, request.attempt);
    const landed = await landJob(job, request, confinedWatcher(job, context));
    const { branch, commit, body, receipt } = landed;
    return { ...PASSED, job, branch, commit, body, receipt, report: renderLanded(landed) };
  },
});

async function ownCandidate(boundary: Boundary, name: string, attempt?: number): Promise<Candidate> {
  const candidate = await candidateOf(boundary.job(boundary.isFleet(name) ? jobToTake(name) : name), attempt);
  await boundary.folder(candidate.plan.origin.root);
  boundary.requireCopiesWithin(candidate.plan);
  return candidate;
}

/** The tree to be gated holds what the agent wrote, so it runs in the sandbox even if the job itself did not. */
function confinedWatcher(job: string, { signal, onStatus }: ToolContext): SideWatcher {
  const status = jobStatus(job);
  return {
    signal,
    confined: true,
    onProgress: (progress) => onStatus?.([{ ...status, ...progress, state: 'running' }]),
  };
}
