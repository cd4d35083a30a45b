import { join } from 'node:path';
import type { Change } from '../change.ts';
import { lstatIfPresent } from '../files.ts';
import { diffTrees, parseRawDiff, RAW_DIFF } from '../git/objects.ts';
import { QUICK, type Repository } from '../git/repository.ts';

/** What the index and HEAD hold that the base does not. A later `git commit` or `git push` would land it. */
export interface Staged {
  head?: string;
  indexChanged?: number;
  changes: Change[];
}

export async function readStaged(repository: Repository, baseTree: string): Promise<Staged> {
  const { git, head } = repository;
  const indexChanged = indexChangeTime(repository);
  const lists = await Promise.all([
    indexChanged === undefined ? [] : diffIndex(repository, baseTree),
    head ? diffTrees(git, baseTree, head.tree) : [],
  ]);
  return { head: head?.id, indexChanged, changes: lists.flat() };
}

/** Whether anything was staged or committed since `earlier`. A mere refresh, as by `git status`, is neither. */
export async function stagedSince(repository: Repository, baseTree: string, earlier: Staged): Promise<boolean> {
  const head = await repository.git.text(['rev-parse', '--revs-only', 'HEAD'], { ...QUICK, answers: [128] });
  if (head !== (earlier.head ?? '')) return true;
  if (indexChangeTime(repository) === earlier.indexChanged) return false;
  return JSON.stringify((await readStaged(repository, baseTree)).changes) !== JSON.stringify(earlier.changes);
}

function indexChangeTime({ gitDir }: Repository): number | undefined {
  const stats = lstatIfPresent(join(gitDir, 'index'));
  return stats?.isFile() ? stats.ctimeMs : undefined;
}

async function diffIndex({ git }: Repository, tree: string): Promise<Change[]> {
  return parseRawDiff(await git.fields(['diff-index', '--cached', ...RAW_DIFF, '--ignore-submodules=none', tree]));
}
