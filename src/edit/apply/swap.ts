import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  constants,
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
import { hasCode, lstatIfPresent, removeTree } from '../../../base/files.ts';
import { type Change, Mode } from '../../../base/git/change.ts';
import { onDisk } from '../../../base/git/path-bytes.ts';
import { Exit, Failure, messageOf } from '../../../base/outcome.ts';
import { statWithin } from '../../../gate/snapshot/disk.ts';
import { Hasher } from '../../../gate/snapshot/hasher.ts';
import { removeEmptyFolders } from '../../workspace/workspace.ts';

/** The user saved a file after it was read, so what was planned for it no longer holds. */
export class SavedMeanwhile extends Error {
  readonly path: string;

  constructor(path: string) {
    super(`${path} was saved just now`);
    this.path = path;
  }
}

/**
 * Tells the contents of files below `root` apart, byte for byte. A path with no file or link has none, and one that
 * is saved while it is read matches nothing. Node cannot exchange two files, so a save by rename can still come
 * between the last look at a file and our own rename: nothing else may stand between those two calls.
 */
export function fingerprints(root: string): (path: string) => string | undefined {
  const hasher = new Hasher(root, 'sha1');
  return (path) => {
    const stats = statWithin(root)(path);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined;
    const { oid } = hasher.entry(path, stats);
    const now = lstatIfPresent(onDisk(root, path));
    return now?.ino === stats.ino && now.ctimeMs === stats.ctimeMs ? oid : randomUUID();
  };
}

/**
 * Moves files that are ready in `scratch/new` into `root`. Each appears whole, and on any error all are put back.
 * Nothing here is asynchronous, so Ctrl-C cannot come between two files.
 */
export class Swap {
  /** Whether any file is still as we wrote it, or was saved on top of that. */
  hasLeftTraces = false;
  readonly #root: string;
  readonly #scratch: string;
  readonly #read: ReadonlyMap<string, string | undefined>;
  readonly #inRoot: (path: string) => string | undefined;
  readonly #inScratch: (path: string) => string | undefined;
  readonly #done: { path: string; written?: string; backup?: string }[] = [];

  /** `read` has each file's fingerprint from before the merge was planned. */
  constructor(root: string, scratch: string, read: ReadonlyMap<string, string | undefined>) {
    this.#root = root;
    this.#scratch = scratch;
    this.#read = read;
    this.#inRoot = fingerprints(root);
    this.#inScratch = fingerprints(scratch);
  }

  run(writes: Change[]): void {
    try {
      for (const { path, after } of writes) if (!after) this.#remove(path);
      for (const { path, after } of writes) if (after) this.#write(path, after.mode);
      // A backup is the user's very file, so it shows a save that came at the last moment, or through an open handle.
      for (const { path, backup } of this.#done)
        if (backup && this.#inScratch(backup) !== this.#read.get(path)) throw new SavedMeanwhile(path);
    } catch (error) {
      this.#putBack(error);
      throw error;
    }
    for (const { path, after } of writes) if (!after) removeEmptyFolders(this.#root, path);
  }

  requireUnchanged(paths: string[]): void {
    for (const path of paths) if (this.#inRoot(path) !== this.#read.get(path)) throw new SavedMeanwhile(path);
  }

  #remove(path: string): void {
    this.requireUnchanged([path]);
    const backup = `old-${this.#done.length}`;
    renameSync(onDisk(this.#root, path), join(this.#scratch, backup));
    this.#done.push({ path, backup });
  }

  #write(path: string, mode: string): void {
    const [target, fresh] = [onDisk(this.#root, path), onDisk(this.#scratch, `new/${path}`)];
    const written = this.#inScratch(`new/${path}`);
    const old = this.#read.get(path) === undefined ? undefined : lstatIfPresent(target);
    if (old?.isFile() && mode !== Mode.link) chmodSync(fresh, keptPermissions(old, mode));
    const backup = old && `old-${this.#done.length}`;
    // The original stays in place, so that no crash can come while the path is empty.
    if (backup) duplicate(target, join(this.#scratch, backup));
    this.requireUnchanged([path]);
    if (backup) renameSync(fresh, target);
    else this.#create(path, fresh);
    this.#done.push({ path, written, backup });
  }

  #create(path: string, source: PathLike): void {
    // By now such a folder holds only empty folders.
    if (statWithin(this.#root)(path)?.isDirectory()) removeTree(onDisk(this.#root, path));
    mkdirSync(onDisk(this.#root, posix.dirname(path)), { recursive: true });
    try {
      duplicate(source, onDisk(this.#root, path));
    } catch (error) {
      throw hasCode(error, 'EEXIST') ? new SavedMeanwhile(path) : error;
    }
  }

  #putBack(cause: unknown): void {
    try {
      for (const { path, written, backup } of this.#done.toReversed()) {
        const target = onDisk(this.#root, path);
        if (this.#inRoot(path) !== written) this.hasLeftTraces = true;
        else if (backup && written) renameSync(join(this.#scratch, backup), target);
        else if (backup) this.#create(path, join(this.#scratch, backup));
        else {
          removeTree(target);
          removeEmptyFolders(this.#root, path);
        }
      }
    } catch {
      this.hasLeftTraces = true;
      const message = `Only some files were applied, and they could not be put back (${messageOf(cause)}). No edit of yours is lost. Remove the cause and apply the job again.`;
      throw new Failure(Exit.internal, { code: 'partly_applied', message });
    }
  }
}

/** Gives a file a second name, which must be free. */
function duplicate(source: PathLike, name: PathLike): void {
  if (lstatIfPresent(source)?.isSymbolicLink()) {
    symlinkSync(readlinkSync(source, 'buffer'), name);
    return;
  }
  try {
    linkSync(source, name);
  } catch (error) {
    // Some file systems have no hard links, and Linux allows none to another user's file.
    if (!hasCode(error, 'EPERM', 'ENOTSUP', 'ENOSYS', 'EMLINK')) throw error;
    copyFileSync(source, name, constants.COPYFILE_EXCL);
  }
}

/** git knows only whether a file is executable. Who may read and write it stays as the user had it. */
function keptPermissions({ mode }: Stats, gitMode: string): number {
  const executable = gitMode === Mode.executable;
  if (executable === Boolean(mode & 0o100)) return mode & 0o7777;
  return (mode & 0o666) | (executable ? (mode & 0o444) >> 2 : 0);
}
