import type * as z from 'zod';
import type { Outcome } from '../../base/outcome.ts';
import type { Job } from '../job/job.ts';
import type { JobPlan } from '../job/plan.ts';
import type { JobResult } from '../job/record.ts';
import type { Destination } from './output.ts';

/** Every text in it has been redacted already, so a plan on disk holds no secret either. */
export interface TextPlan extends JobPlan {
  kind: 'text';
  task: string;
  output?: Destination;
}

export interface TextOutcome extends Outcome {
  /** The answer, also when it failed its check. Empty if there was none. */
  response: string;
  /** The file that was written. */
  output?: string;
}

export type TextResult<Ending extends TextOutcome = TextOutcome> = Ending & JobResult & { task: string };

export interface TextTask<
  Request extends object = object,
  Plan extends TextPlan = TextPlan,
  Ending extends TextOutcome = TextOutcome,
> {
  name: string;
  description: string;
  schema: z.ZodObject & z.ZodType<Request>;
  /** Validates the request and reads its files. Throws a `Failure` for one that cannot be run. */
  plan(request: Request): Promise<Plan>;
  /** Runs the plan, or its follow-up. Called by the supervisor. */
  perform(job: Job<Plan>): Promise<Ending>;
}
