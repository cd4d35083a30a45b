import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, unlessMissing } from '../../base/files.ts';
import { discardJob } from '../job/cleanup.ts';
import { jobFolder, resolveJob } from '../job/store.ts';
import { oneLine, plural } from '../render/text.ts';
import { Claim } from '../state/claim.ts';
import { stateHome } from '../state/folders.ts';
import { readCached } from '../state/stored.ts';
import { LaneEntrySchema } from './earlier.ts';
import { FleetRecordSchema, fleetFile, isFleet, readFleetRecord } from './store.ts';

/** Discards jobs, where a fleet's id stands for all of its jobs and its own record. */
export async function discardAll(
  names: string[],
  options?: { force?: boolean },
): Promise<{ jobs: string[]; notes: string[]; summary: string }> {
  const jobs = [...new Set(names.flatMap((name) => (isFleet(name) ? remainingJobs(name) : resolveJob(name))))];
  const notes: string[] = [];
  for (const job of jobs) notes.push(...(await discardJob(job, options)).notes);
  forgetEmptyFleets();
  const summary = [
    `Discarded ${jobs.length === 1 ? jobs[0] : plural(jobs.length, 'job')}.`,
    ...notes.map(oneLine),
  ].join('\n');
  return { jobs, notes, summary };
}

function remainingJobs(fleet: string): string[] {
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
