import { chmodSync, mkdirSync } from 'node:fs';
import { posix } from 'node:path';
import { lstatIfPresent, removeTree } from '../../base/files.ts';
import type { Git } from '../../base/git/git.ts';
import { onDisk } from '../../base/git/path-bytes.ts';
import { listFolder } from '../../gate/snapshot/disk.ts';
import { ignoredAmong } from '../../gate/snapshot/walk.ts';

/** Untracked things that belong in a workspace: what setup made and what was copied in. */
export interface Fixtures {
  /** Files, and folders with all that they hold, such as installed dependencies. */
  spared: ReadonlySet<string>;
  /** Folders that git does not ignore, with their modes, outermost first. A candidate may add files to them. */
  shared: ReadonlyMap<string, number>;
}

export const NO_FIXTURES: Fixtures = { spared: new Set(), shared: new Map() };

/** Installed dependencies are nobody's work, even where the user has forgotten to ignore them. */
export function isInstalled(root: string, folder: string): boolean {
  return (
    posix.basename(folder) === 'node_modules' || lstatIfPresent(onDisk(root, `${folder}/pyvenv.cfg`)) !== undefined
  );
}

/** Takes the topmost untracked paths of git's working files as fixtures. */
export async function fixturesOf(git: Git, untracked: string[]): Promise<Fixtures> {
  const root = git.cwd;
  const fixtures = { spared: new Set<string>(), shared: new Map<string, number>() };
  for (let level = untracked; level.length > 0; ) {
    const ignored = await ignoredAmong(git, level);
    level = level.flatMap((path) => {
      const stats = lstatIfPresent(onDisk(root, path));
      const items = stats?.isDirectory() && !ignored.has(path) && !isInstalled(root, path) && listFolder(root, path);
      if (!stats || !items || items.some((item) => item.path === `${path}/.git`)) {
        fixtures.spared.add(path);
        return [];
      }
      fixtures.shared.set(path, stats.mode);
      return items.map((item) => item.path);
    });
  }
  return fixtures;
}

export function removeAllBut(fixtures: Fixtures, root: string, paths: string[]): void {
  for (const path of paths.filter((each) => !fixtures.spared.has(each))) {
    const isShared = fixtures.shared.has(path) && lstatIfPresent(onDisk(root, path))?.isDirectory();
    if (isShared) removeAllBut(fixtures, root, listFolder(root, path)?.map((item) => item.path) ?? []);
    else removeTree(onDisk(root, path));
  }
}

/** Call it only once no link or file is left in their way. */
export function restoreSharedFolders({ shared }: Fixtures, root: string): void {
  for (const [folder, mode] of shared) {
    mkdirSync(onDisk(root, folder), { recursive: true });
    chmodSync(onDisk(root, folder), mode);
  }
}
