import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Exit, outcomeOf, type Reason } from '../../base/outcome.ts';
import { killFamily } from '../../base/process/family.ts';
import { Lock } from '../state/lock.ts';
import { readCached } from '../state/stored.ts';
import { isActive, type JobRecord, type JobStatus, ProgressSchema } from './record.ts';
import { jobFile, jobIds, readRecord, readResult, resolveJob, type StoredResult } from './store.ts';

const POLL_MS = 50;

/** The record as it truly stands: a job whose supervisor has died is interrupted, whatever it last wrote. */
export function currentRecord(job: string): JobRecord {
  const record = readRecord(job);
  if (!isActive(record.state) || Lock.isTaken(jobFile(job, 'owner'))) return record;
  const latest = readRecord(job);
  if (!isActive(latest.state) || latest.mark !== record.mark) return latest;
  return { ...latest, state: 'interrupted' };
}

/** Stops what a dead supervisor left running. */
export function stopOrphans(job: string): void {
  const { state, mark } = currentRecord(job);
  if (state === 'interrupted') killFamily({ mark });
}

function statusOf(job: string): JobStatus {
  const { version: _version, mark: _mark, follow_up: _followUp, ...record } = currentRecord(job);
  const progress = record.ended_at ? undefined : readCached(jobFile(job, 'progress.json'), ProgressSchema);
  const end = isActive(record.state) ? Date.now() : Date.parse(record.ended_at ?? record.started_at);
  return {
    ...record,
    tokens: record.usage.total_tokens,
    ...progress,
    state: record.state === 'running' && progress?.phase === 'queued' ? 'queued' : record.state,
    ...(existsSync(jobFile(job, 'applying.json')) && { partly_applied: true }),
    elapsed_ms: end - Date.parse(record.started_at),
  };
}

export function jobStatus(name: string): JobStatus {
  return statusOf(resolveJob(name));
}

/** Newest first. A damaged record is reported beside the rest, never instead of them. */
export function listJobs(): { jobs: JobStatus[]; damaged: Reason[] } {
  const damaged: Reason[] = [];
  const jobs = jobIds().flatMap((job) => {
    try {
      return statusOf(job);
    } catch (error) {
      // A folder without a record is being made or removed.
      if (existsSync(jobFile(job, 'job.json'))) damaged.push(...outcomeOf(error).reasons);
      return [];
    }
  });
  return { jobs: jobs.sort(newestFirst), damaged };
}

export function newestFirst(a: JobStatus, b: JobStatus): number {
  return a.created_at < b.created_at ? 1 : -1;
}

/** The job's result. One that is not there yet is inconclusive, never a pass. */
export function jobResult(name: string): StoredResult {
  const { job, kind, state, usage, conversation_id } = jobStatus(name);
  if (state !== 'interrupted' && !isActive(state)) return readResult(job);
  const reason =
    state === 'interrupted'
      ? { code: 'interrupted', message: 'Its supervisor was killed before it finished. Its work is kept.' }
      : { code: 'not_finished', message: `It is still ${state}.` };
  const result = {
    exit: Exit.inconclusive,
    reasons: [reason],
    job,
    kind,
    state,
    verdict: state,
    usage,
    conversation_id,
    notes: [],
  };
  return { complete: false, result };
}

export interface WaitOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
  onStatus?: (status: JobStatus) => void;
}

/** Waits for a job to end. Giving up leaves it running. */
export async function waitForJob(
  name: string,
  { timeoutMs = Infinity, signal, onStatus }: WaitOptions = {},
): Promise<StoredResult> {
  const job = resolveJob(name);
  const giveUpAt = Date.now() + timeoutMs;
  for (let status = statusOf(job); isActive(status.state); status = statusOf(job)) {
    if (signal?.aborted || Date.now() >= giveUpAt) break;
    onStatus?.(status);
    await sleep(POLL_MS);
  }
  stopOrphans(job);
  return jobResult(job);
}
