import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, unlessMissing } from '../../gate/index.ts';
import { jobFolder } from '../job/store.ts';
import { Claim } from '../state/claim.ts';
import { stateHome } from '../state/folders.ts';
import { readCached } from '../state/stored.ts';
import { LaneEntrySchema } from './earlier.ts';
import { FleetRecordSchema, fleetFile, readFleetRecord } from './store.ts';

export function remainingJobs(fleet: string): string[] {
  return readFleetRecord(fleet).lanes.flatMap(({ job }) =>
    job !== undefined && existsSync(jobFolder(job)) ? job : [],
  );
}

/** Removes what is recorded of fleets and lanes whose jobs have all gone. */
export function forgetEmptyFleets(): void {
  const names = (folder: string): string[] => unlessMissing(() => readdirSync(join(stateHome(), folder))) ?? [];
  const isGone = ({ job }: { job?: string }): boolean => job === undefined || !existsSync(jobFolder(job));
  for (const fleet of names('fleets')) {
    const record = readCached(fleetFile(fleet, 'fleet.json'), FleetRecordSchema);
    if (record?.lanes.every(isGone) && !Claim.isHeld(fleetFile(fleet, 'owner')))
      removeTree(join(stateHome(), 'fleets', fleet));
  }
  for (const file of names('lanes').map((name) => join(stateHome(), 'lanes', name))) {
    const entry = readCached(file, LaneEntrySchema);
    if (entry && isGone(entry)) rmSync(file, { force: true });
  }
}
