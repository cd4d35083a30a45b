import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { posix } from 'node:path';
import { hasCode, lstatIfPresent } from '../../base/files.ts';
import { onDisk, textOfBytes } from '../../base/git/path-bytes.ts';

export interface Item {
  path: string;
  /** `file` includes links. */
  type: 'file' | 'folder' | 'special';
}

const SETTLED_MS = 2000;

/** Whether a change time is old enough that no change still to come could share it, even with coarse times. */
export function isSettled(changedMs: number): boolean {
  return changedMs < Date.now() - SETTLED_MS;
}

/** What a folder holds, apart from the files named in `known`, or `undefined` if it cannot be read. */
export function listFolder(root: string, folder: string, known?: ReadonlySet<string>): Item[] | undefined {
  const prefix = folder === '' ? '' : `${folder}/`;
  try {
    const place = onDisk(root, folder);
    const decoded = readdirSync(place, { withFileTypes: true });
    const isLossy = decoded.some(({ name }) => name.includes('\ufffd'));
    const items: Item[] = [];
    for (const entry of isLossy ? readdirSync(place, { withFileTypes: true, encoding: 'buffer' }) : decoded) {
      const name = typeof entry.name === 'string' ? entry.name : textOfBytes(entry.name);
      const type = typeOf(entry);
      if (type !== 'file' || !known?.has(name)) items.push({ path: prefix + name, type });
    }
    return items;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return [];
    if (hasCode(error, 'EACCES', 'EPERM', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

function typeOf(entry: Dirent<string | Buffer>): Item['type'] {
  if (entry.isFile() || entry.isSymbolicLink()) return 'file';
  return entry.isDirectory() ? 'folder' : 'special';
}

/** An `lstat` for which a path behind a link does not exist, as for git. It remembers folders, so use it once. */
export function statWithin(root: string): (path: string) => Stats | undefined {
  const folders = new Map([['.', true]]);
  const stat = (path: string): Stats | undefined => {
    // A forged tree can hold such a name.
    if (/(^|\/)\.\.?(\/|$)/.test(path)) return undefined;
    const parent = posix.dirname(path);
    if (!folders.has(parent)) folders.set(parent, stat(parent)?.isDirectory() ?? false);
    return folders.get(parent) ? lstatIfPresent(onDisk(root, path)) : undefined;
  };
  return stat;
}
