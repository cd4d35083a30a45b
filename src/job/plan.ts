import type { JobRecord } from './record.ts';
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
