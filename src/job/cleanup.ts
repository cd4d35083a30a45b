import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent, removeTree } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { messageOf } from '../../base/outcome.ts';
import { killFamily } from '../../base/process/family.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';
import { Claim } from '../state/claim.ts';
import { stateFolder } from '../state/folders.ts';
import { listSlots, removeIdleSlot, removeSlot, slotsOf } from '../workspace/pool.ts';
import { loadKind } from './kinds.ts';
import { whileHolding } from './open.ts';
import { isActive, type JobStatus } from './record.ts';
import { listJobs } from './status.ts';
import { jobFile, jobFolder, jobIds, readPlan, readRecord } from './store.ts';

const WEEK_MS = 7 * 24 * 3_600_000;

/** Deletes a job with its attempts, branch and worktree. `force` also takes one whose records cannot be read. */
export function discardJob(name: string, { force = false } = {}): Promise<{ job: string; notes: string[] }> {
  return whileHolding(name, async (job) => {
    const notes = await discardOutside(job).catch((error: unknown) => {
      if (!force) throw error;
      return [`Its branch and refs, if any, were left: ${messageOf(error)}`];
    });
    for (const slot of slotsOf(job)) removeSlot(slot);
    removeFolder(job);
    return { job, notes };
  });
}

/** It is moved aside first, so that a removal cut short leaves no half of a job. */
function removeFolder(job: string): void {
  const aside = join(stateFolder('removed'), `${job}-${Date.now()}`);
  renameSync(jobFolder(job), aside);
  removeTree(aside);
}

/** Removes the folder of a job whose maker died before it had a record, and so before any work. */
function removeUnstarted(job: string): void {
  const isUnstarted = (): boolean => !existsSync(jobFile(job, 'job.json')) && !existsSync(jobFile(job, 'log'));
  const claim = isUnstarted() ? Claim.take(jobFile(job, 'owner')) : undefined;
  if (claim && isUnstarted()) removeFolder(job);
  claim?.release();
}

async function discardOutside(job: string): Promise<string[]> {
  const { kind, mark } = readRecord(job);
  killFamily({ mark });
  return (await (await loadKind(kind)).discard?.(job, readPlan(job))) ?? [];
}

export interface Collection {
  removed: string[];
  skipped: { job: string; reason: string }[];
  workspaces: { path: string; bytes: number }[];
  notes: string[];
}

/** Frees idle workspaces, applied jobs and old answers. Work that exists nowhere else is never touched. */
export async function collectGarbage({ dryRun = false, olderThanMs = WEEK_MS } = {}): Promise<Collection> {
  const collection: Collection = { removed: [], skipped: [], workspaces: [], notes: [] };
  for (const status of listJobs().jobs) {
    const { job } = status;
    try {
      const reason = await reasonToKeep(status, olderThanMs);
      if (reason) collection.skipped.push({ job, reason });
      else if (!dryRun) collection.notes.push(...(await discardJob(job)).notes);
      if (!reason) collection.removed.push(job);
    } catch (error) {
      collection.skipped.push({ job, reason: messageOf(error) });
    }
  }
  if (!dryRun) for (const job of jobIds()) removeUnstarted(job);
  for (const { folder, job } of listSlots()) {
    if (job !== undefined && existsSync(jobFolder(job))) continue;
    const bytes = diskUse(folder);
    // Measuring takes time, in which the slot may have gone to a new job.
    if (job !== undefined && !slotsOf(job).includes(folder)) continue;
    if (!dryRun && job !== undefined) removeSlot(folder);
    if (dryRun || job !== undefined || removeIdleSlot(folder)) collection.workspaces.push({ path: folder, bytes });
  }
  if (!dryRun) for (const folder of ['removed', 'cache/listings']) removeTree(stateFolder(folder));
  return collection;
}

async function reasonToKeep(status: JobStatus, olderThanMs: number): Promise<string | undefined> {
  const { job, state, kind, applied_at, ended_at } = status;
  if (isActive(state)) return `it is ${state}`;
  if (state === 'interrupted') return 'it was interrupted and can be resumed';
  const work = await (await loadKind(kind)).workOf?.(job, readPlan(job), applied_at !== undefined);
  if (work === 'landed') return undefined;
  if (work === 'undone') return 'it was applied, but your files no longer hold all of it';
  if (work === 'waiting')
    return `it ${state === 'passed' || state === 'failed' ? state : `was ${state}`} and is not applied yet`;
  return Date.now() - Date.parse(ended_at ?? '') >= olderThanMs ? undefined : 'it is recent';
}

function diskUse(root: string): number {
  let bytes = 0;
  const folders = [''];
  for (const folder of folders) {
    for (const { path, type } of listFolder(root, folder) ?? []) {
      if (type === 'folder') folders.push(path);
      bytes += (lstatIfPresent(onDisk(root, path))?.blocks ?? 0) * 512;
    }
  }
  return bytes;
}
