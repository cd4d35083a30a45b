import type { OpenJob } from '../job/lock.ts';
import { reopenAs } from '../job/open.ts';
import type { JobPlan } from '../job/plan.ts';
import type { JobResult } from '../job/record.ts';
import { resolveJob, type StoredResult } from '../job/store.ts';
import { runAs, superviseAs, type Watcher } from '../job/supervise.ts';
import { kindOf, loadKind } from './load.ts';

/** Runs a plan of any kind to its end in this process. */
export async function runJob(plan: JobPlan, watcher?: Watcher): Promise<JobResult> {
  return runAs(await loadKind(plan.kind), plan, watcher);
}

/** Runs a job that this process has locked to its end, and unlocks it. */
export async function supervise(opened: OpenJob, watcher?: Watcher): Promise<StoredResult> {
  try {
    return await superviseAs(await kindOf(opened.job), opened, watcher);
  } finally {
    opened.lock.release();
  }
}

/** Opens an ended job again: to `continue` it with a follow-up, or without one to `resume` it. */
export async function reopenJob(name: string, followUp?: string): Promise<OpenJob> {
  const job = resolveJob(name);
  return reopenAs(await kindOf(job), job, followUp);
}
