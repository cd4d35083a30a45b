import { setTimeout as sleep } from 'node:timers/promises';
import { usageError } from '../../base/outcome.ts';
import { Claim } from '../state/claim.ts';
import { useReserveIfFull } from '../state/reserve.ts';
import { jobFile, resolveJob } from './store.ts';

/** A job that this process holds. Give it to `supervise` or `detach`. */
export interface OpenJob {
  job: string;
  claim: Claim;
}

/** Takes a job for this process alone, or refuses if another has it. */
export async function claimJob(job: string): Promise<OpenJob> {
  useReserveIfFull();
  // A supervisor lets go just after it records the end, which `wait` may already have seen.
  for (let tries = 0; tries < 10; tries++) {
    const claim = Claim.take(jobFile(job, 'owner'));
    if (claim) return { job, claim };
    await sleep(20);
  }
  throw usageError(
    'job_running',
    `${job} is running. Use \`agy-gate wait ${job}\` or \`agy-gate cancel ${job}\` first.`,
  );
}

export async function whileHolding<T>(name: string, work: (job: string) => Promise<T>): Promise<T> {
  const { job, claim } = await claimJob(resolveJob(name));
  try {
    return await work(job);
  } finally {
    claim.release();
  }
}
