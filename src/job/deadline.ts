import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import prettyMs from 'pretty-ms';
import { unlessMissing } from '../../base/files.ts';
import { cancellation, Exit, Failure, usageError } from '../../base/outcome.ts';
import { isActive } from './record.ts';
import { currentRecord, waitForJob } from './status.ts';
import { jobFile, resolveJob, type StoredResult } from './store.ts';

// Other processes reach a supervisor through files in the job's folder. No signal is sent, so none can go astray.

const TICK_MS = 100;
const CANCEL_WAIT_MS = 30_000;

/** Aborts when the job is cancelled or its time is up. Time for which `paused` holds is not counted. */
export function watchDeadline(
  job: string,
  limitMs: number,
  paused: () => boolean,
): { signal: AbortSignal; stop(): void } {
  const controller = new AbortController();
  let spentMs = 0;
  let last = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    if (!paused()) spentMs += now - last;
    last = now;
    if (existsSync(jobFile(job, 'cancel'))) {
      controller.abort(cancellation('The job was cancelled.'));
    } else if (spentMs > limitMs && spentMs > limitMs + extensionOf(job)) {
      const message = `The job reached its time limit of ${prettyMs(limitMs + extensionOf(job))}.`;
      controller.abort(new Failure(Exit.timedOut, { code: 'timed_out', message }));
    }
  }, TICK_MS);
  return { signal: controller.signal, stop: () => clearInterval(timer) };
}

function extensionOf(job: string): number {
  const lines = unlessMissing(() => readFileSync(jobFile(job, 'extension'), 'utf8').split('\n')) ?? [];
  return lines.reduce((sum, line) => sum + (Number(line) || 0), 0);
}

/** Gives a running job more time, and returns how much has been added in all. */
export function extendJob(name: string, extraMs: number): { job: string; extended_ms: number } {
  const { job, state } = currentRecord(resolveJob(name));
  if (!isActive(state))
    throw usageError('not_running', `${job} is ${state}, not running. See \`agy-gate result ${job}\`.`);
  appendFileSync(jobFile(job, 'extension'), `${extraMs}\n`);
  return { job, extended_ms: extensionOf(job) };
}

/** Stops a job, keeping its work, and waits for it to end. A job that has already ended is left as it is. */
export async function cancelJob(name: string): Promise<StoredResult> {
  const { job, state } = currentRecord(resolveJob(name));
  if (isActive(state)) writeFileSync(jobFile(job, 'cancel'), '');
  return waitForJob(job, { timeoutMs: CANCEL_WAIT_MS });
}
