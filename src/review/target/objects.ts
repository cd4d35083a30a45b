import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { lstatIfPresent, removeTree, unlessMissing } from '../../../base/files.ts';
import type { Repository } from '../../../base/git/repository.ts';
import { stateFolder } from '../../state/folders.ts';

// A review writes nothing to the user's repository. What it freezes goes into an object folder of its own, which
// borrows the rest from theirs, waits in the state folder until the job starts, and ends with the job.

/** A plan that no job has taken up by then never will be. */
const ABANDONED_MS = 7 * 24 * 3_600_000;

/** The repository, with new objects going to `objects`. */
export interface Borrowed extends Repository {
  objects: string;
}

/** Gives `freeze` the repository as a review sees it. The object folder stays only if it succeeds. */
export async function borrowing<T>(repository: Repository, freeze: (borrowed: Borrowed) => Promise<T>): Promise<T> {
  const waiting = stateFolder('frozen');
  for (const folder of readdirSync(waiting).map((name) => join(waiting, name))) {
    if ((lstatIfPresent(folder)?.mtimeMs ?? Date.now()) < Date.now() - ABANDONED_MS) removeTree(folder);
  }
  const objects = mkdtempSync(join(waiting, 'objects-'));
  const commonDir = mkdtempSync(join(waiting, 'git-'));
  try {
    for (const name of ['info', 'pack']) mkdirSync(join(objects, name));
    writeFileSync(join(objects, 'info/alternates'), `${join(repository.commonDir, 'objects')}\n`);
    // A snapshot stores into the git folder that it is given, and Git LFS beside that.
    const shared = readdirSync(repository.commonDir).filter((name) => !['objects', 'lfs', 'HEAD'].includes(name));
    for (const name of shared) symlinkSync(join(repository.commonDir, name), join(commonDir, name));
    symlinkSync(objects, join(commonDir, 'objects'));
    // Filters such as git-crypt's run git in it, which takes no link for HEAD.
    copyFileSync(join(repository.commonDir, 'HEAD'), join(commonDir, 'HEAD'));
    return await freeze({
      ...repository,
      commonDir,
      objects,
      git: repository.git.with({ GIT_OBJECT_DIRECTORY: objects }),
    });
  } catch (error) {
    removeTree(objects);
    throw error;
  } finally {
    removeTree(commonDir);
  }
}

/** Copies what a tree borrows and no commit holds, such as a staged file, so that `git gc` cannot take it away. */
export async function keepTree({ git, head, objects }: Borrowed, tree: string): Promise<void> {
  if (tree === head?.tree) return;
  const range = [tree, ...(head ? ['--not', head.tree] : [])];
  const ids = await git.text(['rev-list', '--objects', '--no-object-names', '--missing=allow-any', ...range]);
  const borrowed = ids.split('\n').filter((id) => id && !existsSync(join(objects, id.slice(0, 2), id.slice(2))));
  if (borrowed.length === 0) return;
  await git.run(['pack-objects', '--quiet', '--window=0', join(objects, 'pack/pack')], {
    input: `${borrowed.join('\n')}\n`,
  });
}

/** Moves a plan's objects into its job's folder, where a resumed job finds them too. */
export function adoptObjects(objects: string | undefined, jobFolder: string): string | undefined {
  const adopted = join(jobFolder, 'objects');
  if (objects !== undefined) unlessMissing(() => renameSync(objects, adopted));
  return existsSync(adopted) ? adopted : undefined;
}

/** Gives the objects to the repository, as a worktree needs. No ref holds them, so git prunes them in time. */
export function shareObjects({ objects }: { objects?: string }, commonDir: string): void {
  if (objects === undefined) return;
  const filter = (path: string): boolean => path !== join(objects, 'info');
  cpSync(objects, join(commonDir, 'objects'), { recursive: true, force: false, filter });
}

export function dropObjects({ objects }: { objects?: string }): void {
  if (objects !== undefined) removeTree(objects);
}
