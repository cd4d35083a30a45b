import { runJob, type Watcher } from '../job/supervise.ts';
import { type AskOutcome, type AskRequest, askTask } from './ask.ts';
import type { TextOutcome, TextPlan, TextResult, TextTask } from './task.ts';
import { type TransferOutcome, type TransferRequest, transferTask } from './transfer.ts';

export { TEXT_TASKS } from './table.ts';
export type { AskRequest, TextPlan, TextResult, TextTask, TransferRequest };

/** Throws a `Failure` only if the job cannot start; after that, see the result's `exit`. */
type Runner<Request, Ending extends TextOutcome> = (request: Request, watcher?: Watcher) => Promise<TextResult<Ending>>;

function runner<Request extends object, Plan extends TextPlan, Ending extends TextOutcome>(
  task: TextTask<Request, Plan, Ending>,
): Runner<Request, Ending> {
  return async (request, watcher) => (await runJob(await task.plan(request), watcher)) as TextResult<Ending>;
}

export const ask: Runner<AskRequest, AskOutcome> = runner(askTask);
export const transfer: Runner<TransferRequest, TransferOutcome> = runner(transferTask);
