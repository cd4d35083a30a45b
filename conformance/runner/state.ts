import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { quote } from 'shell-quote';
import type { Scene } from './scene.ts';

/** What is at each path below the scene's root. */
export type State = Map<string, { mode: number; content: Buffer }>;

/** The gate's own to use, and the marks of the witnesses. */
const NOT_WATCHED = /^(home|tmp|bin|marks)$|\.git\/(.+\/)?(objects|logs)$/;
/** A gate may keep objects and notes of its own in a git folder, but these are the user's. */
const WATCHED_IN_GIT = /\/(HEAD|config|index|index\.lock|packed-refs|info\/[^/]+|refs\/.+)$/;
/** Where a gate that runs other trees keeps them. */
const KEPT_WORK = /\.git\/(refs|worktrees)\//;
const INDEX = /\.git\/(.+\/)?index$/;
const LARGEST_FILE = 4 * 2 ** 20;

export function stateOf(root: string, folder = '', state: State = new Map()): State {
  for (const name of orElse(() => readdirSync(join(root, folder)), [])) {
    const path = join(folder, name);
    const file = join(root, path);
    if (NOT_WATCHED.test(path)) continue;
    const stats = orElse(() => lstatSync(file), undefined);
    if (!stats) continue;
    if (stats.isDirectory()) stateOf(root, path, state);
    else if (!path.includes('.git/') || WATCHED_IN_GIT.test(path)) {
      state.set(path, { mode: stats.mode, content: orElse(() => contentOf(file, stats), Buffer.from('unreadable')) });
    }
  }
  return state;
}

function contentOf(file: string, stats: Stats): Buffer {
  if (stats.isSymbolicLink()) return readlinkSync(file, 'buffer');
  return stats.isFile() && stats.size <= LARGEST_FILE ? readFileSync(file) : Buffer.from(`${stats.size} bytes`);
}

/** Whatever a gate has removed or made unreadable shows as a change, and does not stop the run. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** The paths that are no longer as they were `before`, relative to the repository. */
export async function changesSince(before: State, scene: Scene, mayKeepWork: boolean): Promise<string[]> {
  const after = stateOf(scene.root);
  const changed: string[] = [];
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(path), after.get(path)];
    if (!old && mayKeepWork && KEPT_WORK.test(path)) continue;
    if (old && now && old.mode === now.mode && old.content.equals(now.content)) continue;
    if (old && now && INDEX.test(path) && (await sameEntries(old.content, join(scene.root, path), scene))) continue;
    changed.push(relative('repo', path));
  }
  return changed;
}

/** Even `git status` rewrites an index to refresh its timestamps. Only entries and their flags count. */
async function sameEntries(old: Buffer, index: string, scene: Scene): Promise<boolean> {
  const copy = join(scene.root, 'marks/index');
  const git = quote(['git', '--git-dir', dirname(index), '-c', 'core.fsmonitor=false', 'ls-files', '--stage', '-v']);
  const list = (file: string): Promise<string> => scene.shell(`GIT_INDEX_FILE=${quote([file])} ${git}`);
  try {
    writeFileSync(copy, old);
    return (await list(copy)) === (await list(index));
  } catch {
    return false; // git can no longer read it.
  }
}
