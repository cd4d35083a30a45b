import type { Outcome } from '../../base/outcome.ts';
import type { Usage } from '../agy/usage.ts';
import type { Job } from './job.ts';
import type { JobRecord, JobState } from './record.ts';
import type { WorkerPlan } from './worker-plan.ts';

/** Everything that a job will do, as plain data. Each kind adds its own fields. */
export interface JobPlan {
  kind: JobRecord['kind'];
  title: string;
  /** The root of the user's checkout, which the sandbox hides. */
  repo?: string;
  /** Where the job was asked for. Without a repository, this decides which agents may see it. */
  folder?: string;
  worker: WorkerPlan;
  /** A tree that was made elsewhere, so that the job can start without agy. */
  supplied?: string;
}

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

/** Whether a job's edits have reached the user. `unrecorded` is work that the job's own records do not mention. */
export type Work = 'waiting' | 'landed' | 'undone' | 'unrecorded';

export interface JobKind<Plan extends JobPlan = JobPlan, Result extends Outcome = Outcome> {
  /** Also called for `resume` and `continue`. A thrown `Failure` becomes the job's result. */
  run(job: Job<Plan>): Promise<Result>;
  /** Words a result that `run` returned. The job's notes go to stderr beside it. */
  render(result: Result & JobResult): string;
  /** Whether `continue` means anything for this kind. */
  continues: boolean;
  /** Readies a job to be resumed, or continued with `followUp`. If it throws, the job's record is left as it is. */
  reopen?(job: string, followUp?: string): Promise<void>;
  /** For `gc`. It gives `undefined` for a job that holds no work, only an answer. */
  workOf?(job: string): Promise<Work | undefined>;
  /** Whether a job that is not running has nothing in its workspace that could not be made again. */
  canSpareWorkspace?(job: string): Promise<boolean>;
  /** Removes what the repository knows of the job's workspace, or of its side job's. */
  forgetWorkspace?(job: string, lease: string): Promise<void>;
  /** Removes what the job keeps outside its folder and workspace. Gives notes on anything it left. */
  discard?(job: string, plan: Plan): Promise<string[]>;
}
