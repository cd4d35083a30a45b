import { Exit, messageOf, type Outcome } from '../../base/outcome.ts';
import { verdictOf } from '../../gate/verdict.ts';
import type { Advice } from '../models/advice.ts';
import { writeStored } from '../state/stored.ts';
import { watchDeadline } from './deadline.ts';
import { Job } from './job.ts';
import { Journal } from './journal.ts';
import type { JobKind } from './kind.ts';
import type { OpenJob } from './lock.ts';
import { createJob } from './open.ts';
import type { JobPlan } from './plan.ts';
import type { JobResult } from './record.ts';
import { type JobProgress, stateOf } from './record.ts';
import { jobFile, readPlan, type StoredResult, updateRecord } from './store.ts';

export interface Watcher {
  /** Cancels the job, keeping its work. */
  signal?: AbortSignal;
  onProgress?: (progress: JobProgress & { job: string }) => void;
}

export async function runAs(kind: JobKind, plan: JobPlan, watcher?: Watcher): Promise<JobResult> {
  return (await superviseAs(kind, await createJob(plan), watcher)).result;
}

export async function superviseAs(
  kind: JobKind,
  { job: id, lock }: OpenJob,
  watcher: Watcher = {},
): Promise<StoredResult> {
  const journal = new Journal(id, (progress) => watcher.onProgress?.({ job: id, ...progress }));
  try {
    const plan = readPlan(id);
    const record = updateRecord(id, { state: 'running' });
    const deadline = watchDeadline(id, plan.worker.timeout_ms, () => job.isQueued);
    const signal = AbortSignal.any([deadline.signal, ...(watcher.signal ? [watcher.signal] : [])]);
    const job: Job = new Job(record, plan, signal, journal);
    const { complete, outcome } = await kind
      .run(job)
      .then(
        (returned) => ({ complete: true, outcome: returned }),
        (error: unknown) => ({ complete: false, outcome: job.outcomeOf(error) }),
      )
      .finally(deadline.stop);
    return conclude(job, complete, outcome);
  } finally {
    journal.close();
    lock.release();
  }
}

/** The advice from before the job, and any that its kind gave with the outcome. */
function adviceOf({ plan }: Job, { advice: later = [] }: Outcome & { advice?: Advice[] }): { advice?: Advice[] } {
  const advice = [plan.worker.advice, ...later].filter((each) => each !== undefined);
  return advice.length > 0 ? { advice } : {};
}

function conclude(job: Job, complete: boolean, outcome: Outcome): StoredResult {
  const { id, plan, usage, conversation, notes } = job;
  const state = stateOf(outcome.exit);
  const common = { job: id, kind: plan.kind, state, usage, conversation_id: conversation } as const;
  const result: JobResult = {
    verdict: verdictOf(outcome.exit),
    ...outcome,
    ...common,
    ...adviceOf(job, outcome),
    notes,
  };
  job.journal.log(`${state} (exit ${outcome.exit})`);
  try {
    writeStored(jobFile(id, 'result.json'), { complete, result });
    const unfinished = state === 'failed' || state === 'cancelled';
    const follow_up = unfinished ? job.followUp : undefined;
    updateRecord(id, { ...common, exit: outcome.exit, ended_at: new Date().toISOString(), follow_up });
    return { complete, result };
  } catch (error) {
    const reason = { code: 'result_not_saved', message: `The result could not be saved: ${messageOf(error)}` };
    const failure = { exit: Exit.internal, reasons: [...outcome.reasons, reason] };
    return { complete: false, result: { ...failure, ...common, state: 'interrupted', verdict: 'failed', notes } };
  }
}
