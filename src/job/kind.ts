import type { Outcome } from '../../base/outcome.ts';
import type { Job } from './job.ts';
import type { JobPlan } from './plan.ts';
import type { JobResult } from './record.ts';

/** Whether a job's edits have reached the user. `unrecorded` is work that the job's own records do not mention. */
export type Work = 'waiting' | 'landed' | 'undone' | 'unrecorded';

/** What the shared machinery needs to know of a kind of job. */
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
