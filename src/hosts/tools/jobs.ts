import * as z from 'zod';
import { PASSED, usageError } from '../../../base/outcome.ts';
import { duration } from '../../config/schema.ts';
import { milliseconds } from '../../duration.ts';
import { discardAll } from '../../fleet/cleanup.ts';
import { cancelFleet, waitForFleet } from '../../fleet/index.ts';
import { detach } from '../../job/background.ts';
import { cancelJob } from '../../job/deadline.ts';
import type { JobPlan } from '../../job/plan.ts';
import { isActive, type JobStatus, takenAs } from '../../job/record.ts';
import { jobResult, jobStatus, listJobs, waitForJob } from '../../job/status.ts';
import { readPlan } from '../../job/store.ts';
import { reopenJob } from '../../kinds/run.ts';
import { capped, oneLine, plural } from '../../render/text.ts';
import type { TextPlan } from '../../tasks/index.ts';
import type { Boundary } from './boundary.ts';
import { fleetProgress, fleetReply } from './fleet.ts';
import { offsetArgument, resultReply, started } from './replies.ts';
import { defineTool, type Reply } from './tool.ts';

/** Under the minute after which most clients give up on a call. */
const DEFAULT_WAIT = '45s';
const MOST_LISTED = 20;

export const jobArgument = z.string().describe("A job's id, or the start of it.");
const jobOrFleet = z.string().describe("A job's id, or a fleet's.");

export const status = defineTool({
  name: 'status',
  description: "Says what a job is doing. Without one, lists this workspace's latest jobs.",
  effect: 'reads',
  schema: z.strictObject({ job: jobOrFleet.optional() }),
  call({ job }, { boundary }) {
    if (job !== undefined) {
      if (boundary.isFleet(job)) return fleetProgress(job);
      const one = jobStatus(boundary.job(job));
      return { ...PASSED, job: one.job, state: one.state, report: statusLine(one) };
    }
    const all = listJobs().jobs.filter((each) => boundary.holdsJob(each));
    const jobs = all.slice(0, MOST_LISTED).map((each) => ({ job: each.job, state: each.state }));
    return { ...PASSED, jobs, report: capped(all.map(statusLine), MOST_LISTED).join('\n') || 'No jobs yet.' };
  },
});

function statusLine(status: JobStatus): string {
  const { job, state, phase, tokens = 0, title } = status;
  const facts = [state, takenAs(status), phase, plural(tokens, 'token')].filter(Boolean);
  return oneLine(`${job} (${facts.join(', ')}): ${title}`);
}

export const wait = defineTool({
  name: 'wait',
  description: 'Waits for a job and gives its result. If it is still running when the time is up, call again.',
  effect: 'reads',
  schema: z.strictObject({
    job: jobOrFleet,
    timeout: duration.optional().describe(`How long to wait. Default ${DEFAULT_WAIT}. The job runs on regardless.`),
  }),
  async call({ job, timeout = DEFAULT_WAIT }, { boundary, signal, onStatus }) {
    const limits = { timeoutMs: milliseconds(timeout), signal };
    if (!boundary.isFleet(job))
      return resultReply(await waitForJob(boundary.job(job), { ...limits, onStatus: (one) => onStatus?.([one]) }));
    await waitForFleet(job, { ...limits, onStatus: ({ jobs }) => onStatus?.(jobs) });
    return fleetReply(job);
  },
});

export const result = defineTool({
  name: 'result',
  description: "Gives a job's verdict and report without waiting. Only exit 0 is a pass.",
  effect: 'reads',
  schema: z.strictObject({ job: jobOrFleet, offset: offsetArgument }),
  call: ({ job, offset }, { boundary }) =>
    boundary.isFleet(job) ? fleetReply(job, offset) : resultReply(jobResult(boundary.job(job)), offset),
});

export const followUp = defineTool({
  name: 'continue',
  description: 'Asks for more in the same agy conversation. Scope and verifiers stay as they were.',
  effect: 'starts',
  schema: z.strictObject({ job: jobArgument, text: z.string().describe('What to do next.') }),
  call: ({ job, text }, { boundary }) => reopen(boundary, job, text),
});

export const resume = defineTool({
  name: 'resume',
  description: 'Carries on with a job that was cancelled, interrupted, timed out or out of quota.',
  effect: 'starts',
  schema: z.strictObject({ job: jobArgument }),
  call: ({ job }, { boundary }) => reopen(boundary, job),
});

async function reopen(boundary: Boundary, name: string, text?: string): Promise<Reply> {
  const job = boundary.job(name);
  const plan = readPlan<JobPlan & Pick<TextPlan, 'output'>>(job);
  if (plan.output) boundary.requireWritable(plan.output.path);
  requireConfined(job, plan, text === undefined ? 'resume' : 'continue');
  return started(await detach(await reopenJob(job, text)));
}

export function requireConfined(job: string, { kind, worker }: JobPlan, command: string): void {
  if (kind !== 'edit' || worker.sandbox) return;
  throw usageError(
    'unconfined_job',
    `${job} was started without the sandbox, so only the user can carry it on, with \`agy-gate ${command}\`.`,
  );
}

export const cancel = defineTool({
  name: 'cancel',
  description: 'Stops a job. Its work is kept, and resume carries on.',
  effect: 'stops',
  schema: z.strictObject({ job: jobOrFleet }),
  async call(request, { boundary }) {
    if (boundary.isFleet(request.job)) {
      await cancelFleet(request.job);
      const progress = fleetProgress(request.job);
      return progress.state === 'running' ? fleetReply(request.job) : progress;
    }
    const stored = await cancelJob(boundary.job(request.job));
    const { job, state } = stored.result;
    return isActive(state) ? resultReply(stored) : { ...PASSED, job, state, report: `${job} has ended: ${state}.` };
  },
});

export const discard = defineTool({
  name: 'discard',
  description: 'Deletes a job, or a fleet, with its attempts and branch, for good. What was applied stays.',
  effect: 'overwrites',
  schema: z.strictObject({ job: jobArgument }),
  async call(request, { boundary }) {
    const job = boundary.isFleet(request.job) ? request.job : boundary.job(request.job);
    return { ...PASSED, job, report: (await discardAll([job])).summary };
  },
});
