import { join } from 'node:path';
import { lstatIfPresent } from '../../base/files.ts';
import type { Change } from '../../base/git/change.ts';
import { diffTrees, parseRawDiff, RAW_DIFF } from '../../base/git/objects.ts';
import { QUICK, type Repository } from '../../base/git/repository.ts';

/** What the index and HEAD hold that the base does not. A later `git commit` or `git push` would land it. */
export interface Staged {
  head?: string;
  changeTimes: string;
  changes: Change[];
}

export async function readStaged(repository: Repository, baseTree: string): Promise<Staged> {
  const { git, gitDir, head } = repository;
  const changeTimes = changeTimesOf(repository);
  const lists = await Promise.all([
    lstatIfPresent(join(gitDir, 'index'))?.isFile() ? diffIndex(repository, baseTree) : [],
    head ? diffTrees(git, baseTree, head.tree) : [],
  ]);
  return { head: head?.id, changeTimes, changes: lists.flat() };
}

/** Whether anything was staged or committed since `earlier`. A mere refresh, as by `git status`, is neither. */
export async function stagedSince(repository: Repository, baseTree: string, earlier: Staged): Promise<boolean> {
  if (changeTimesOf(repository) === earlier.changeTimes) return false;
  const head = await repository.git.text(['rev-parse', '--revs-only', 'HEAD'], { ...QUICK, answers: [128] });
  if (head !== (earlier.head ?? '')) return true;
  return JSON.stringify((await readStaged(repository, baseTree)).changes) !== JSON.stringify(earlier.changes);
}

/** To move HEAD or write the index, git makes a lock file in one of these folders. */
function changeTimesOf({ gitDir }: Repository): string {
  return ['.', 'reftable', 'index', 'HEAD'].map((name) => lstatIfPresent(join(gitDir, name))?.ctimeMs).join();
}

async function diffIndex({ git }: Repository, tree: string): Promise<Change[]> {
  return parseRawDiff(await git.fields(['diff-index', '--cached', ...RAW_DIFF, '--ignore-submodules=none', tree]));
}
