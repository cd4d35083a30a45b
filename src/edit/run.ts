import { runAs, type Watcher } from '../job/supervise.ts';
import { edit } from './kind.ts';
import { planEdit } from './plan.ts';
import type { EditRequest } from './request.ts';
import type { EditResult } from './result.ts';

/** From a task to a verdict. It throws a `Failure` only if the job cannot start; after that, see the result's `exit`. */
export async function run(request: EditRequest, watcher?: Watcher): Promise<EditResult> {
  return (await runAs(edit, await planEdit(request), watcher)) as EditResult;
}
