import { killFamily } from '../../base/process/family.ts';
import { removeSlot, slotsOf } from '../workspace/pool.ts';
import type { JobKind } from './kind.ts';
import { lesseeOf, readRecord } from './store.ts';

/** Whether the workspace of a lease holds nothing that would be missed, if its job is not running. */
export async function isSpare(kind: JobKind, lease: string): Promise<boolean> {
  if (lesseeOf(lease) !== lease) return true;
  // With its records damaged, the workspace may be all that is left of a job.
  return (await kind.canSpareWorkspace?.(lease).catch(() => false)) ?? false;
}

/** The caller has the job's lock. */
export async function freeWorkspace(kind: JobKind, lease: string): Promise<void> {
  const { job, mark } = readRecord(lesseeOf(lease));
  killFamily({ mark });
  for (const slot of slotsOf(lease)) removeSlot(slot);
  await kind.forgetWorkspace?.(job, lease);
}
