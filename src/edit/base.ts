import { relative, resolve } from 'node:path';
import { isWithin, realPath } from '../../base/files.ts';
import type { Git } from '../../base/git/git.ts';
import { type Commit, type Repository, resolveCommit } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { someOf } from '../../gate/ruling.ts';
import { oddityReason } from '../../gate/scope.ts';
import { commitTree, UNCOMMITTED } from '../workspace/refs.ts';
import { captureWorkingTree } from '../workspace/working-tree.ts';

/** The named commit, or else what the user sees, as a commit on top of HEAD. `withheld` stays out of it. */
export async function planBase(
  repository: Repository,
  name: string | undefined,
  notes: string[],
  withheld?: string,
): Promise<Commit> {
  const { root, head, git } = repository;
  if (!head)
    throw usageError('no_commit', 'This repository has no commit yet. Make a first commit, then run this again.');
  const named = name === undefined ? undefined : await resolveCommit(repository, name);
  if (name !== undefined && !named) throw usageError('unknown_base', `--base ${name} is not a commit in ${root}.`);
  if (named) return named;

  const { tree, leftOut, credentials } = await captureWorkingTree(repository, {
    withheld: placeIn(root, withheld),
    byContent: true,
  });
  for (const { path, message } of leftOut.slice(0, 5).map(oddityReason))
    notes.push(`Left out of the base: ${path} ${message}.`);
  if (credentials.length > 0)
    notes.push(`Untracked credential files reach a job only through --copy: ${someOf(credentials)}.`);
  return uncommittedOn(git, head, tree);
}

/** A tree of the user's working files as a commit, which no branch may hold. */
export async function uncommittedOn(git: Git, head: Commit, tree: string): Promise<Commit> {
  if (tree === head.tree) return head;
  // Dated as HEAD is, so that the same work gives the same commit and setup's output can be reused.
  const date = await git.text(['rev-list', '--max-count=1', '--no-commit-header', '--format=@%ct +0000', head.id]);
  const dated = git.with({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  return { id: await commitTree(dated, tree, [head.id], UNCOMMITTED), tree };
}

/** The path of `folder` from `root`, if it lies inside. */
export function placeIn(root: string, folder: string | undefined): string | undefined {
  const real = folder === undefined ? undefined : realPath(resolve(folder));
  return real !== undefined && isWithin(root, real) ? relative(root, real) || '.' : undefined;
}
