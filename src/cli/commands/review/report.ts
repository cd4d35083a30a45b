import type { Outcome } from '../../../../base/outcome.ts';
import type { JobResult } from '../../../job/record.ts';
import type { Report } from '../../jobs.ts';
import { finishWithResult } from '../../result.ts';
import { deliver, type Formats } from './output.ts';

/** Reports a job in the formats asked for. One that broke down has nothing to put in them. */
export function reportIn<T extends Outcome>(formats: Formats<T>): Report {
  return async (command, stored) => {
    if (stored.complete) deliver(command, formats, stored.result as JobResult & T);
    else await finishWithResult(command, stored);
  };
}
