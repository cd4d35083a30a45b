import { chmodSync, mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { foldersAbove, lstatIfPresent, removeTree } from '../../base/files.ts';
import type { Git } from '../../base/git/git.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';
import { ignoredAmong } from '../../gate/snapshot/walk.ts';

/** Untracked things that belong in a workspace: what setup made and what was copied in. */
export interface Provisions {
  /** Files, and folders with all that they hold, such as installed dependencies. */
  spared: ReadonlySet<string>;
  /** Folders that git does not ignore, with their modes, outermost first. A candidate may add files to them. */
  shared: ReadonlyMap<string, number>;
}

export const NO_PROVISIONS: Provisions = { spared: new Set(), shared: new Map() };

/** Bytecode would pass for a file that is changed within the same second, and every Gradle run rewrites its notes. */
const SCRATCH = new Set(['__pycache__', '.gradle']);

export function isSpared({ spared }: Provisions, path: string): boolean {
  return [path, ...foldersAbove(path)].some((part) => spared.has(part));
}

/** Installed dependencies are nobody's work, even where the user has forgotten to ignore them. */
export function isInstalled(root: string, folder: string): boolean {
  return (
    posix.basename(folder) === 'node_modules' || lstatIfPresent(onDisk(root, `${folder}/pyvenv.cfg`)) !== undefined
  );
}

/**
 * Adds the topmost untracked paths of git's working files to `known`. `own` are files that only the index lacks.
 */
export async function provisionsOf(
  git: Git,
  untracked: string[],
  known: Provisions,
  own: string[],
): Promise<Provisions> {
  const root = git.cwd;
  const provisions = { spared: new Set(known.spared), shared: new Map(known.shared) };
  const [ownFiles, ownFolders] = [new Set(own), new Set(own.flatMap(foldersAbove))];
  for (let level = untracked; level.length > 0; ) {
    const ignored = await ignoredAmong(git, level);
    level = level.flatMap((path) => {
      if (ownFiles.has(path) || SCRATCH.has(posix.basename(path))) return [];
      const stats = lstatIfPresent(onDisk(root, path));
      const isOpen = ownFolders.has(path) || (!ignored.has(path) && !isInstalled(root, path));
      const items = stats?.isDirectory() && isOpen && listFolder(root, path);
      if (!stats || !items || items.some((item) => item.path === `${path}/.git`)) {
        provisions.spared.add(path);
        return [];
      }
      provisions.shared.set(path, stats.mode);
      return items.map((item) => item.path);
    });
  }
  return provisions;
}

/** Gives false if a file or link is in the way. */
export function makeFoldersFor(root: string, path: string): boolean {
  return foldersAbove(path)
    .toReversed()
    .every((folder) => {
      const stats = lstatIfPresent(onDisk(root, folder));
      if (!stats) mkdirSync(onDisk(root, folder));
      return stats?.isDirectory() ?? true;
    });
}

export function removeAllBut(provisions: Provisions, root: string, paths: string[]): void {
  for (const path of paths.filter((each) => !provisions.spared.has(each))) {
    const isShared = provisions.shared.has(path) && lstatIfPresent(onDisk(root, path))?.isDirectory();
    if (isShared) removeAllBut(provisions, root, listFolder(root, path)?.map((item) => item.path) ?? []);
    else removeTree(onDisk(root, path));
  }
}

export function restoreSharedFolders({ shared }: Provisions, root: string): void {
  for (const [folder, mode] of shared) {
    if (makeFoldersFor(root, `${folder}/file`)) chmodSync(onDisk(root, folder), mode);
  }
}
