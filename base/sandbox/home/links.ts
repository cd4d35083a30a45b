import { constants, copyFileSync, lstatSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent } from '../../files.ts';
import { entriesOf, isFree, makeFolder } from '../../folders.ts';

const LOCK = /\.(lck|lock)$|^\.package-cache/;
const LARGEST_COPY_BYTES = 1024 * 1024;

export interface Extent {
  /** How many levels of folders become the home's own. */
  depth: number;
  /** No further folder is opened once there are this many entries. */
  entries?: number;
  /** Paths in the home that are left out. */
  skip?: (path: string) => boolean;
}

/**
 * Shows the folder `source` at `path` in `home`, so that a tool can add to it: its upper folders and their small
 * files are the home's own, and the rest is links. What the home already has stays.
 */
export function mirror(home: string, path: string, source: string, { depth, entries = Infinity, skip }: Extent): void {
  let made = 0;
  const queue = [{ path, source, depth }];
  for (const folder of queue) {
    if ((folder.depth === 0 || made > entries) && isFree(home, folder.path)) {
      symlinkSync(folder.source, join(home, folder.path));
    } else if (folder.depth > 0 && makeFolder(home, folder.path)) {
      for (const entry of entriesOf(folder.source)) {
        const next = { path: join(folder.path, entry.name), source: join(folder.source, entry.name) };
        if (LOCK.test(entry.name) || skip?.(next.path)) continue;
        made++;
        if (entry.isDirectory()) queue.push({ ...next, depth: folder.depth - 1 });
        else if (!lstatIfPresent(join(home, next.path))) place(next.source, join(home, next.path));
      }
    }
  }
}

function place(source: string, destination: string): void {
  const stats = lstatSync(source);
  // A program may find its neighbours by its own real path.
  const isData = stats.isFile() && stats.size <= LARGEST_COPY_BYTES && (stats.mode & 0o500) === 0o400;
  if (isData) copyFileSync(source, destination, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  else symlinkSync(stats.isSymbolicLink() ? readlinkSync(source) : source, destination);
}
