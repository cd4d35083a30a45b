import { cpSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Job } from '../job/job.ts';
import type { EditPlan } from './plan.ts';

/** Gives the job's own copy of the holdout tests. It is made once, so that they cannot change while the job runs. */
export function sealedHoldout({ plan, folder }: Job<EditPlan>): string | undefined {
  if (plan.holdout === undefined) return undefined;
  const sealed = join(folder, 'holdout');
  if (existsSync(sealed)) return sealed;
  cpSync(plan.holdout, `${sealed}.part`, {
    recursive: true,
    dereference: true,
    filter: (path) => !path.endsWith('/.git'),
  });
  renameSync(`${sealed}.part`, sealed);
  return sealed;
}
