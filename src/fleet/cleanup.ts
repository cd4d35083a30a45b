import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readFolder, removeTree } from '../../base/files.ts';
import { removeOldPapers } from '../edit/land/record.ts';
import { jobFile, jobFolder, resolveJob } from '../job/store.ts';
import { type Collection, type CollectOptions, collectJobs, discardJob, WEEK_MS } from '../kinds/cleanup.ts';
import { oneLine, plural } from '../render/text.ts';
import { stateHome } from '../state/folders.ts';
import { Lock } from '../state/lock.ts';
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

/** Frees what jobs and fleets no longer need. A fleet's lanes go with the job that combined them. */
export async function collectGarbage(options: CollectOptions = {}): Promise<Collection> {
  const carriers = new Map(namesIn('fleets').flatMap(combinedLanes));
  const collection = await collectJobs(options, (job) => carriers.get(job));
  if (options.dryRun) return collection;
  forgetEmptyFleets();
  removeOldPapers(options.olderThanMs ?? WEEK_MS);
  return collection;
}

const LaneSchema = z.object({ id: z.string(), job: z.string().nullable(), tree: z.string().nullable() });
const PassedSchema = z.object({ result: z.object({ exit: z.literal(0), tree: z.string() }) });
const CombinationSchema = z.object({
  jobs: z.array(LaneSchema),
  combined: z.object({ job: z.string(), lanes: z.array(z.string()) }),
});

/** Each lane's job that has not changed since it was combined, with the job that combined it. */
function combinedLanes(fleet: string): [lane: string, combined: string][] {
  const { jobs = [], combined } = readCached(fleetFile(fleet, 'result.json'), CombinationSchema) ?? {};
  if (!combined || !existsSync(jobFolder(combined.job))) return [];
  return jobs.flatMap(({ id, job, tree }) => {
    const latest = job && readCached(jobFile(job, 'result.json'), PassedSchema);
    return latest && latest.result.tree === tree && combined.lanes.includes(id) ? [[job, combined.job]] : [];
  });
}

function namesIn(folder: string): string[] {
  return readFolder(join(stateHome(), folder));
}

function remainingJobs(fleet: string): string[] {
  return readFleetRecord(fleet).lanes.flatMap(({ job }) =>
    job !== undefined && existsSync(jobFolder(job)) ? job : [],
  );
}

/** Removes what is recorded of fleets and lanes whose jobs have all gone. */
function forgetEmptyFleets(): void {
  const isGone = ({ job }: { job?: string }): boolean => job === undefined || !existsSync(jobFolder(job));
  for (const fleet of namesIn('fleets')) {
    const record = readCached(fleetFile(fleet, 'fleet.json'), FleetRecordSchema);
    if (record?.lanes.every(isGone) && !Lock.isTaken(fleetFile(fleet, 'owner')))
      removeTree(join(stateHome(), 'fleets', fleet));
  }
  for (const file of namesIn('lanes').map((name) => join(stateHome(), 'lanes', name))) {
    const entry = readCached(file, LaneEntrySchema);
    if (entry && isGone(entry)) rmSync(file, { force: true });
  }
}
