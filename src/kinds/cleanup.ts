import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { together } from '../../base/batched.ts';
import { lstatIfPresent, removeTree } from '../../base/files.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { messageOf } from '../../base/outcome.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';
import { discardOutside, removeJob } from '../job/discard.ts';
import type { Work } from '../job/kind.ts';
import { freeWorkspace, isSpare } from '../job/leases.ts';
import { withJobLocked } from '../job/lock.ts';
import { isActive, type JobStatus } from '../job/record.ts';
import { jobStatus, listJobs, stopOrphans } from '../job/status.ts';
import { jobFile, jobFolder, jobIds, lesseeOf, readRecord } from '../job/store.ts';
import { stateHome } from '../state/folders.ts';
import { Lock } from '../state/lock.ts';
import { keepReserve, useReserveIfFull } from '../state/reserve.ts';
import { quietly } from '../state/stored.ts';
import { listSlots, removeIdleSlot, removeSlot, slotsOf } from '../workspace/pool.ts';
import { kindOf, loadKind } from './load.ts';

export const WEEK_MS = 7 * 24 * 3_600_000;

/** Deletes a job with its attempts, branch and worktree. `force` also takes one whose records cannot be read. */
export function discardJob(name: string, { force = false } = {}): Promise<{ job: string; notes: string[] }> {
  return withJobLocked(name, async (job) => ({ job, notes: await discardLocked(job, force) }));
}

async function discardLocked(job: string, force: boolean): Promise<string[]> {
  const notes = await kindOf(job)
    .then((kind) => discardOutside(kind, job))
    .catch((error: unknown) => {
      if (!force) throw error;
      return [`Its branch and refs, if any, were left: ${messageOf(error)}`];
    });
  removeJob(job);
  return notes;
}

/** Removes the folder of a job whose maker died before it had a record, and so before any work. */
function removeUnstarted(job: string): void {
  const isUnstarted = (): boolean => !existsSync(jobFile(job, 'job.json')) && !existsSync(jobFile(job, 'log'));
  const lock = isUnstarted() ? Lock.take(jobFile(job, 'owner')) : undefined;
  if (lock && isUnstarted()) removeJob(job);
  lock?.release();
}

export interface Collection {
  removed: string[];
  skipped: { job: string; reason: string }[];
  workspaces: { path: string; bytes: number }[];
  notes: string[];
}

export interface CollectOptions {
  dryRun?: boolean;
  /** The age at which a job that holds no work goes. Default: a week. */
  olderThanMs?: number;
}

/**
 * Frees idle workspaces, landed jobs and old answers. Work that exists nowhere else is never touched.
 * `carrierOf` names another job that has all of a job's work, so that both go once that one has landed.
 */
export async function collectJobs(
  { dryRun = false, olderThanMs = WEEK_MS }: CollectOptions,
  carrierOf: (job: string) => string | undefined,
): Promise<Collection> {
  const collection: Collection = { removed: [], skipped: [], workspaces: [], notes: [] };
  // This comes first, because on a full disk it makes the room that the rest needs.
  if (!dryRun) {
    useReserveIfFull();
    for (const folder of ['removed', 'cache/listings', 'cache/tests']) removeTree(join(stateHome(), folder));
  }
  collection.workspaces = await collectWorkspaces(dryRun);
  // Oldest first, so that a carrier outlasts the jobs that it carries.
  const jobs = listJobs().jobs.toReversed();
  const whyKept = (status: JobStatus) => reasonToKeep(status, olderThanMs, carrierOf(status.job));
  const reasons = await together(jobs, (status) => whyKept(status).catch(messageOf));
  for (const [at, { job, state }] of jobs.entries()) {
    let reason = reasons[at];
    try {
      if (!dryRun && state === 'interrupted') stopOrphans(job);
      if (!dryRun && reason === undefined) {
        // Removing the jobs before it took time, in which the user may have undone its work.
        const status = jobStatus(job);
        reason = await whyKept(status);
        if (reason === undefined) collection.notes.push(...(await discardUnchanged(status)));
      }
    } catch (error) {
      reason = messageOf(error);
    }
    if (reason === undefined) collection.removed.push(job);
    else collection.skipped.push({ job, reason });
  }
  if (dryRun) return collection;
  for (const job of jobIds()) removeUnstarted(job);
  if (existsSync(stateHome())) quietly(keepReserve);
  return collection;
}

async function collectWorkspaces(dryRun: boolean): Promise<Collection['workspaces']> {
  const freed: Collection['workspaces'] = [];
  for (const { folder, job: lease } of listSlots()) {
    const isOrphan = lease !== undefined && !existsSync(jobFolder(lesseeOf(lease)));
    if (
      lease !== undefined &&
      !isOrphan &&
      (Lock.isTaken(jobFile(lesseeOf(lease), 'owner')) || !(await canSpare(lease)))
    )
      continue;
    const bytes = diskUse(folder);
    // Measuring takes time, in which the slot may have gone to a new job.
    if (lease !== undefined && !slotsOf(lease).includes(folder)) continue;
    if (!dryRun && isOrphan) removeSlot(folder);
    else if (!dryRun && !(lease === undefined ? removeIdleSlot(folder) : await takeBack(lease))) continue;
    freed.push({ path: folder, bytes });
  }
  return freed;
}

/** With its record damaged, the workspace may be all that is left of a job. */
function canSpare(lease: string): Promise<boolean> {
  return kindOf(lesseeOf(lease)).then(
    (kind) => isSpare(kind, lease),
    () => false,
  );
}

function takeBack(lease: string): Promise<boolean> {
  return withJobLocked(lesseeOf(lease), async () => {
    if (!(await canSpare(lease))) return false;
    await freeWorkspace(await kindOf(lesseeOf(lease)), lease);
    return true;
  }).catch(() => false);
}

/** The job may have been continued since it was looked at. */
function discardUnchanged({ job, started_at }: JobStatus): Promise<string[]> {
  return withJobLocked(job, async () => {
    if (readRecord(job).started_at !== started_at) throw new Error('it was started again just now');
    return discardLocked(job, false);
  });
}

const KEPT_FOR: Record<Exclude<Work, 'landed' | 'waiting'>, string> = {
  undone: 'it was applied, but your files no longer hold all of it',
  unrecorded: 'git holds an attempt that its records have lost',
};

async function reasonToKeep(status: JobStatus, olderThanMs: number, carrier?: string): Promise<string | undefined> {
  const { state, ended_at, partly_applied } = status;
  if (isActive(state)) return `it is ${state}`;
  if (state === 'interrupted') return 'it was interrupted and can be resumed';
  if (partly_applied) return 'it is only partly applied';
  const work = await workOf(status);
  if (work === 'landed' || (carrier !== undefined && (await workOf(jobStatus(carrier))) === 'landed')) return undefined;
  if (work === 'waiting')
    return `it ${state === 'passed' || state === 'failed' ? state : `was ${state}`} and is not applied yet`;
  if (work) return KEPT_FOR[work];
  return Date.now() - Date.parse(ended_at ?? '') >= olderThanMs ? undefined : 'it is recent';
}

async function workOf({ job, kind }: JobStatus): Promise<Work | undefined> {
  return (await loadKind(kind)).workOf?.(job);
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
