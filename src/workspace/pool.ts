import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, lstatIfPresent, readFolder, removeTree, sha256, unlessMissing } from '../../base/files.ts';
import { poolFolder, realStateHome } from '../state/folders.ts';

// A slot is a folder that one job at a time works in. Its `lease` link names that job, and outlives a crash,
// because the folder may then hold the only copy of the worker's edits. A slot's path is never read from a
// record, so no damaged record can point a deletion elsewhere.

export interface Slot {
  folder: string;
  /** The job that holds it, if any. */
  job?: string;
}

export function listSlots(): Slot[] {
  // 0.1.0 kept every slot in the state folder.
  return [...new Set([poolFolder(), join(realStateHome(), 'workspaces')])].flatMap((pool) =>
    readFolder(pool).map((name) => ({
      folder: join(pool, name),
      job: unlessMissing(() => readlinkSync(join(pool, name, 'lease'))),
    })),
  );
}

export function slotsOf(job: string): string[] {
  return listSlots().flatMap((slot) => (slot.job === job ? slot.folder : []));
}

/**
 * The job's own slot for this purpose, or else the warmest idle one, or else a new one. Jobs of another `variety`
 * get another slot, so that they do not undo each other's setup.
 */
export function leaseSlot(job: string, commonDir: string, purpose: string, variety: string[] = []): string {
  const named = (start: string): Slot[] => listSlots().filter(({ folder }) => basename(folder).startsWith(start));
  const own = named(`${purpose}-`).find((slot) => slot.job === job);
  if (own) return own.folder;
  const family = `${purpose}-${sha256([commonDir, ...variety].join('\0')).slice(0, 10)}-`;
  const warm = idle(named(family).filter(({ folder }) => dirname(folder) === poolFolder())).find((folder) =>
    take(folder, job),
  );
  if (warm) return warm;
  for (let number = 1; ; number++) {
    const folder = join(poolFolder(), `${family}${number}`);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (take(folder, job)) return folder;
  }
}

/** Returns a slot to the pool, and removes the idle slots beyond `poolSize` that were used longest ago. */
export function releaseSlot(folder: string, poolSize: number): void {
  rmSync(join(folder, 'lease'), { force: true });
  for (const surplus of idle(listSlots()).slice(poolSize)) {
    // Deleting a large folder takes many seconds, which no verdict should wait for. `rm` outlives the wait.
    if (take(surplus, REMOVAL))
      spawnSync('/bin/sh', ['-c', 'rm -rf "$0" & wait', moveAside(surplus)], { stdio: 'ignore', timeout: 250 });
  }
}

export function removeIdleSlot(folder: string): boolean {
  if (!take(folder, REMOVAL)) return false;
  removeSlot(folder);
  return true;
}

/** No job has this id, so `gc` finishes a removal that was cut short. */
const REMOVAL = '-';

/** Removes a slot that the caller holds. */
export function removeSlot(folder: string): void {
  removeTree(moveAside(folder));
}

/** So that nobody leases a half-removed folder. */
function moveAside(folder: string): string {
  const aside = join(dirname(folder), `removed-${randomUUID()}`);
  unlessMissing(() => renameSync(folder, aside));
  return aside;
}

/** Most recently used first. */
function idle(slots: Slot[]): string[] {
  const used = (folder: string): number => lstatIfPresent(folder)?.mtimeMs ?? 0;
  return slots
    .flatMap(({ folder, job }) => (job === undefined && !basename(folder).startsWith('removed-') ? folder : []))
    .sort((a, b) => used(b) - used(a));
}

function take(folder: string, job: string): boolean {
  try {
    symlinkSync(job, join(folder, 'lease'));
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST', 'ENOENT')) return false;
    throw error;
  }
}
