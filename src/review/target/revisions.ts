import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTemporaryFolder, unlessMissing } from '../../../base/files.ts';
import { type Commit, type Repository, resolveCommit } from '../../../base/git/repository.ts';
import { type Failure, usageError } from '../../../base/outcome.ts';
import { findCommit, forkPoint } from '../../workspace/commits.ts';

export function headTree({ head, emptyTree }: Repository): string {
  return head?.tree ?? emptyTree;
}

export async function requireRevision(repository: Repository, ref: string): Promise<Commit> {
  const commit = await findCommit(repository, ref);
  if (commit) return commit;
  if (ref.includes('..')) {
    throw usageError('bad_ref', `"${ref}" is a range. \`--base REF\` reviews the commits from REF to HEAD.`);
  }
  if (await isShallow(repository)) throw shallowClone(`"${ref}" is not in this shallow clone`, ref);
  throw usageError('bad_ref', `"${ref}" names no commit. \`git branch --all\` lists the branches.`);
}

export async function requireForkPoint(repository: Repository, ref: string): Promise<Commit> {
  const [tip, head] = [await requireRevision(repository, ref), await requireRevision(repository, 'HEAD')];
  const fork = await forkPoint(repository, head, ref, tip);
  if (fork) return fork;
  if (await isShallow(repository)) throw shallowClone(`This shallow clone does not reach where HEAD left ${ref}`, ref);
  throw usageError('no_merge_base', `${ref} and HEAD share no history. Name the branch that this one started from.`);
}

/** Read from the commit itself, since git shows one at a shallow boundary as having no parent. */
export async function firstParent(repository: Repository, { id }: Commit): Promise<Commit | undefined> {
  const name = /^tree \w+\nparent (\w+)/.exec(await repository.git.text(['cat-file', 'commit', id]))?.[1];
  if (name === undefined) return undefined;
  const parent = await resolveCommit(repository, name);
  if (!parent) throw shallowClone(`This shallow clone lacks the parent of ${id.slice(0, 12)}`);
  return parent;
}

/** The index as a tree. It is written from a copy, because git would otherwise update the index's cache. */
export async function stagedTree({ git, gitDir }: Repository, index = join(gitDir, 'index')): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    unlessMissing(() => copyFileSync(index, join(folder, 'index')));
    const copy = git.with({ GIT_INDEX_FILE: join(folder, 'index') });
    if (await copy.text(['ls-files', '--unmerged'])) {
      throw usageError('unmerged_index', 'The index has conflicts. Resolve those that `git status` lists first.');
    }
    return copy.text(['write-tree']);
  });
}

async function isShallow({ git }: Repository): Promise<boolean> {
  return (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
}

function shallowClone(cause: string, ref = ''): Failure {
  const branch = /^(?!HEAD$|[0-9a-f]{7,}$)(?:origin\/)?(\w[\w./-]*)$/.exec(ref)?.[1];
  const refspec = branch ? ` ${branch}:refs/remotes/origin/${branch}` : '';
  return usageError(
    'shallow_clone',
    `${cause}. Run \`git fetch --unshallow origin${refspec}\`, or check out with fetch-depth: 0.`,
  );
}
