import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree } from '../../base/files.ts';
import { killFamily } from '../../base/process/family.ts';
import { stateFolder } from '../state/folders.ts';
import { removeSlot, slotsOf } from '../workspace/pool.ts';
import type { JobKind } from './kind.ts';
import { withJobLocked } from './lock.ts';
import { jobFolder, readPlan, readRecord, sideJobOf } from './store.ts';

/** Deletes a job that was only a step of other work. */
export function discardAs(kind: JobKind, name: string): Promise<void> {
  return withJobLocked(name, async (job) => {
    await discardOutside(kind, job);
    removeJob(job);
  });
}

/** Ends a job's processes and removes what it keeps in the repository. Gives notes on anything it left. */
export async function discardOutside(kind: JobKind, job: string): Promise<string[]> {
  killFamily({ mark: readRecord(job).mark });
  return (await kind.discard?.(job, readPlan(job))) ?? [];
}

/** Removes a job's workspaces and folder. The folder is moved aside first, so that a crash leaves no half of a job. */
export function removeJob(job: string): void {
  for (const slot of [job, sideJobOf(job)].flatMap(slotsOf)) removeSlot(slot);
  const aside = join(stateFolder('removed'), `${job}-${Date.now()}`);
  renameSync(jobFolder(job), aside);
  removeTree(aside);
}
