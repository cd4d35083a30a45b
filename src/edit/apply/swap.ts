import {
  chmodSync,
  copyFileSync,
  linkSync,
  mkdirSync,
  type PathLike,
  readlinkSync,
  renameSync,
  type Stats,
  symlinkSync,
} from 'node:fs';
import { join, posix } from 'node:path';
import { lstatIfPresent, removeTree } from '../../../base/files.ts';
import { type Change, Mode } from '../../../base/git/change.ts';
import { onDisk } from '../../../base/git/path-bytes.ts';
import { Exit, Failure, messageOf } from '../../../base/outcome.ts';
import { statWithin } from '../../../gate/snapshot/disk.ts';
import { removeEmptyFolders } from '../../workspace/workspace.ts';

/**
 * Moves files that are ready in `scratch/new` into `root`. Each appears whole, and on any error all are put back.
 * Nothing here is asynchronous, so Ctrl-C cannot come between two files.
 */
export function swapIn(root: string, writes: Change[], scratch: string): void {
  const undo: (() => void)[] = [];
  const ordered = [...writes.filter(({ after }) => !after), ...writes.filter(({ after }) => after)];
  try {
    for (const [number, change] of ordered.entries())
      undo.push(swap(root, change, scratch, join(scratch, `old-${number}`)));
  } catch (error) {
    putBack(undo, error);
    throw error;
  }
  for (const { path, after } of writes) if (!after) removeEmptyFolders(root, path);
}

function putBack(undo: (() => void)[], cause: unknown): void {
  try {
    for (const step of undo.reverse()) step();
  } catch {
    const message = `Only some files were applied, and they could not be put back (${messageOf(cause)}). No edit of yours is lost. Remove the cause and apply the job again.`;
    throw new Failure(Exit.internal, { code: 'partly_applied', message });
  }
}

/** Gives the way to undo it. */
function swap(root: string, { path, before, after }: Change, scratch: string, backup: string): () => void {
  const [target, fresh] = [onDisk(root, path), onDisk(join(scratch, 'new'), path)];
  const makeRoom = (): void => {
    // By now such a folder holds only empty folders.
    if (statWithin(root)(path)?.isDirectory()) removeTree(target);
    mkdirSync(onDisk(root, posix.dirname(path)), { recursive: true });
  };
  const restore = (): void => {
    makeRoom();
    renameSync(backup, target);
  };
  if (!after) {
    renameSync(target, backup);
    return restore;
  }
  const old = before && lstatIfPresent(target);
  if (old?.isFile() && after.mode !== Mode.link) chmodSync(fresh, keptPermissions(old, after.mode));
  if (old) backUp(target, old, backup);
  else makeRoom();
  renameSync(fresh, target);
  if (old) return restore;
  return () => {
    removeTree(target);
    removeEmptyFolders(root, path);
  };
}

/** Leaves the original in place, so that no crash can come while the path is empty. */
function backUp(target: PathLike, stats: Stats, backup: string): void {
  if (stats.isSymbolicLink()) {
    symlinkSync(readlinkSync(target, 'buffer'), backup);
    return;
  }
  try {
    linkSync(target, backup);
  } catch {
    // Some file systems have no hard links, and Linux allows none to another user's file.
    copyFileSync(target, backup);
  }
}

/** git knows only whether a file is executable. Who may read and write it stays as the user had it. */
function keptPermissions({ mode }: Stats, gitMode: string): number {
  const executable = gitMode === Mode.executable;
  if (executable === Boolean(mode & 0o100)) return mode & 0o7777;
  return (mode & 0o666) | (executable ? (mode & 0o444) >> 2 : 0);
}
