import { killFamily } from '../../base/process/family.ts';
import { removeSlot, slotsOf } from '../workspace/pool.ts';
import { loadKind } from './kinds.ts';
import { lesseeOf, readRecord } from './store.ts';

/** Whether the workspace of a lease holds nothing that would be missed, if its job is not running. */
export async function isSpare(lease: string): Promise<boolean> {
  if (lesseeOf(lease) !== lease) return true;
  try {
    return (await (await loadKind(readRecord(lease).kind)).canSpareWorkspace?.(lease)) ?? false;
  } catch {
    // With its records damaged, the workspace may be all that is left of a job.
    return false;
  }
}

/** For whoever holds the job. */
export async function freeWorkspace(lease: string): Promise<void> {
  const { job, kind, mark } = readRecord(lesseeOf(lease));
  killFamily({ mark });
  for (const slot of slotsOf(lease)) removeSlot(slot);
  await (await loadKind(kind)).forgetWorkspace?.(job, lease);
}
