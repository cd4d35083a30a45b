import * as z from 'zod';
import { Exit, type Outcome } from '../../base/outcome.ts';
import { type Verdict, verdictOf } from '../../gate/verdict.ts';
import { type Usage, UsageSchema } from '../agy/usage.ts';

/** `job.json`: small, so that listing many jobs is quick. Its version covers every file in the job's folder. */
export const JobRecordSchema = z.object({
  version: z.literal(1),
  job: z.string(),
  kind: z.enum(['edit', 'review', 'explore', 'text']),
  title: z.string(),
  repo: z.string().optional(),
  folder: z.string().optional(),
  state: z.enum(['queued', 'running', 'interrupted', 'cancelled', 'passed', 'rejected', 'held', 'failed']),
  created_at: z.string(),
  started_at: z.string(),
  ended_at: z.string().optional(),
  applied_at: z.string().optional(),
  /** The branch that `land` made. */
  landed_on: z.string().optional(),
  exit: z.int().optional(),
  usage: UsageSchema,
  conversation_id: z.string().optional(),
  /** What `continue` asked for, kept until a run has dealt with it. */
  follow_up: z.string().optional(),
  resumed: z.boolean().optional(),
  /** In the environment of every process that this run starts. */
  mark: z.uuid(),
});

export type JobRecord = z.infer<typeof JobRecordSchema>;
export type JobState = JobRecord['state'];

/** What every result holds. Each kind adds its own fields, and may have verdicts of its own. */
export interface JobResult extends Outcome {
  job: string;
  kind: JobRecord['kind'];
  state: JobState;
  verdict: string;
  usage: Usage;
  conversation_id?: string;
  notes: string[];
}

/** `progress.json`: what a running job is doing now. */
export const ProgressSchema = z.object({ phase: z.string(), step: z.string().optional(), tokens: z.number() });
export type JobProgress = z.infer<typeof ProgressSchema>;

export type JobStatus = Omit<JobRecord, 'version' | 'mark' | 'follow_up'> &
  Partial<JobProgress> & {
    elapsed_ms: number;
    /** Set when an `apply` was cut short. The next one finishes it. */
    partly_applied?: true;
  };

export function isActive(state: JobState): boolean {
  return state === 'queued' || state === 'running';
}

/** Whether there is no verdict yet, so that `resume` has something to carry on with. */
export function isUnfinished(state: JobState): boolean {
  return state !== 'passed' && state !== 'rejected' && state !== 'held';
}

/** How the user has taken a job's work, if they have. */
export function takenAs({ partly_applied, applied_at, landed_on }: JobStatus): string | undefined {
  if (partly_applied) return 'half applied';
  return landed_on === undefined ? applied_at && 'applied' : 'landed';
}

/** The state in which an exit leaves a job. */
export function stateOf(exit: Exit): Verdict | 'cancelled' {
  return exit === Exit.cancelled ? 'cancelled' : verdictOf(exit);
}
