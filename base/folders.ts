// For folders in which untrusted commands have written: no link in them is ever followed.

import { type Dirent, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin, lstatIfPresent, removeTree } from './files.ts';

/** Makes `path` a folder of `root`'s own. Gives false where a link or a file is in the way. */
export function makeFolder(root: string, path: string): boolean {
  if (path === '.' || path === '') return true;
  if (!makeFolder(root, dirname(path))) return false;
  const stats = lstatIfPresent(join(root, path));
  if (!stats) mkdirSync(join(root, path));
  return stats?.isDirectory() ?? true;
}

/** Whether something can be put at `path`, whose folder is made for it. */
export function isFree(root: string, path: string): boolean {
  return makeFolder(root, dirname(path)) && !lstatIfPresent(join(root, path));
}

export function removeWithin(root: string, path: string): void {
  const isOwn = (folder: string): boolean =>
    folder === '.' || (isOwn(dirname(folder)) && lstatIfPresent(join(root, folder))?.isDirectory() === true);
  if (isOwn(dirname(path))) removeTree(join(root, path));
}

/** Nothing, for a folder that is missing or out of our own reach. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function isWithinAny(folders: Iterable<string>, path: string): boolean {
  return [...folders].some((folder) => isWithin(folder, path));
}
