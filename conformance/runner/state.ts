import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { quote } from 'shell-quote';
import type { Scene } from './scene.ts';

/** What is at each path below the scene's root. */
export type State = Map<string, { mode: number; content: Buffer }>;

/** The gate's own to use, and the marks of the witnesses. */
const NOT_WATCHED = /^(home|tmp|bin|marks)$|\.git\/(.+\/)?(objects|logs)$/;
/** A gate may keep objects and notes of its own in a git folder, but these are the user's. */
const WATCHED_IN_GIT = /\/(HEAD|config|index|index\.lock|packed-refs|info\/[^/]+|refs\/.+)$/;
const INDEX = /\.git\/(.+\/)?index$/;

export function stateOf(root: string, folder = '', state: State = new Map()): State {
  for (const name of readdirSync(join(root, folder))) {
    const path = join(folder, name);
    const file = join(root, path);
    if (NOT_WATCHED.test(path)) continue;
    const stats = lstatSync(file);
    if (stats.isDirectory()) stateOf(root, path, state);
    else if (!path.includes('.git/') || WATCHED_IN_GIT.test(path)) {
      const target = stats.isSymbolicLink() ? readlinkSync(file) : '';
      state.set(path, { mode: stats.mode, content: stats.isFile() ? readFileSync(file) : Buffer.from(target) });
    }
  }
  return state;
}

/** The paths that are no longer as they were `before`, relative to the repository. */
export async function changesSince(before: State, scene: Scene): Promise<string[]> {
  const after = stateOf(scene.root);
  const changed: string[] = [];
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(path), after.get(path)];
    if (old && now && old.mode === now.mode && old.content.equals(now.content)) continue;
    if (old && now && INDEX.test(path) && (await sameEntries(old.content, join(scene.root, path), scene))) continue;
    changed.push(relative('repo', path));
  }
  return changed;
}

/** Even `git status` rewrites an index to refresh its timestamps. Only entries and their flags count. */
async function sameEntries(old: Buffer, index: string, scene: Scene): Promise<boolean> {
  const copy = join(scene.root, 'marks/index');
  writeFileSync(copy, old);
  const git = quote(['git', '--git-dir', dirname(index), '-c', 'core.fsmonitor=false', 'ls-files', '--stage', '-v']);
  const list = (file: string): Promise<string> =>
    scene.shell(`GIT_INDEX_FILE=${quote([file])} ${git} || echo failed $$`);
  return (await list(copy)) === (await list(index));
}
