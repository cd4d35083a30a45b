import { setTimeout as sleep } from 'node:timers/promises';
import { usageError } from '../../base/outcome.ts';
import { Lock } from '../state/lock.ts';
import { useReserveIfFull } from '../state/reserve.ts';
import { jobFile, resolveJob } from './store.ts';

/** A job that this process has locked. Give it to `supervise` or `detach`. */
export interface OpenJob {
  job: string;
  lock: Lock;
}

/** Takes a job for this process alone, or refuses if another has it. */
export async function lockJob(job: string): Promise<OpenJob> {
  useReserveIfFull();
  // A supervisor lets go just after it records the end, which `wait` may already have seen.
  for (let tries = 0; tries < 10; tries++) {
    const lock = Lock.take(jobFile(job, 'owner'));
    if (lock) return { job, lock };
    await sleep(20);
  }
  throw usageError(
    'job_running',
    `${job} is running. Use \`agy-gate wait ${job}\` or \`agy-gate cancel ${job}\` first.`,
  );
}

export async function withJobLocked<T>(name: string, work: (job: string) => Promise<T>): Promise<T> {
  const { job, lock } = await lockJob(resolveJob(name));
  try {
    return await work(job);
  } finally {
    lock.release();
  }
}
