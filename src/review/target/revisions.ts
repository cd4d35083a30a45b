import { copyFileSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTree, unlessMissing } from '../../../base/files.ts';
import { type Commit, type Repository, resolveCommit } from '../../../base/git/repository.ts';
import { type Failure, usageError } from '../../../base/outcome.ts';

export function headTree({ head, emptyTree }: Repository): string {
  return head?.tree ?? emptyTree;
}

/** A branch that exists only on `origin`, as is usual in CI, is found under its plain name too. */
export async function requireCommit(repository: Repository, ref: string): Promise<Commit> {
  const commit = (await resolveCommit(repository, ref)) ?? (await resolveCommit(repository, `origin/${ref}`));
  if (commit) return commit;
  if (ref.includes('..')) {
    throw usageError('bad_ref', `"${ref}" is a range. \`--base REF\` reviews the commits from REF to HEAD.`);
  }
  if (await isShallow(repository)) throw shallowClone(`"${ref}" is not in this shallow clone`, ref);
  throw usageError('bad_ref', `"${ref}" names no commit. \`git branch --all\` lists the branches.`);
}

/** The commit at which HEAD left `ref`. A local branch may lag behind the remote one that HEAD really started from. */
export async function forkPoint(repository: Repository, ref: string): Promise<Commit> {
  const [tip, head] = [await requireCommit(repository, ref), await requireCommit(repository, 'HEAD')];
  const tips = [tip.id, ...(await remoteTips(repository, ref, head))];
  const base = await repository.git.text(['merge-base', head.id, ...tips], { answers: [1] });
  if (base) return requireCommit(repository, base);
  if (await isShallow(repository)) throw shallowClone(`This shallow clone does not reach where HEAD left ${ref}`, ref);
  throw usageError('no_merge_base', `${ref} and HEAD share no history. Name the branch that this one started from.`);
}

/** Where a local branch stands on the remotes. One that holds HEAD already would leave nothing to review. */
async function remoteTips({ git }: Repository, ref: string, head: Commit): Promise<string[]> {
  const name = ref.replace(/^(?:refs\/)?heads\//, '');
  const listed = async (format: string, refs: string[], ...filter: string[]): Promise<string[]> => {
    const lines = await git.text(['for-each-ref', `--format=%(refname) ${format}`, ...filter, ...refs]);
    return lines.split('\n').flatMap((line) => (refs.includes(line.split(' ')[0] ?? '') && line.split(' ')[1]) || []);
  };
  const upstreams = await listed('%(upstream)', [`refs/heads/${name}`]);
  const remotes = [...upstreams, `refs/remotes/origin/${name}`, `refs/remotes/upstream/${name}`];
  return listed('%(objectname)', remotes, `--no-contains=${head.id}`);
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
  const folder = mkdtempSync(join(tmpdir(), 'agy-gate-'));
  try {
    unlessMissing(() => copyFileSync(index, join(folder, 'index')));
    const copy = git.with({ GIT_INDEX_FILE: join(folder, 'index') });
    if (await copy.text(['ls-files', '--unmerged'])) {
      throw usageError('unmerged_index', 'The index has conflicts. Resolve those that `git status` lists first.');
    }
    return await copy.text(['write-tree']);
  } finally {
    removeTree(folder);
  }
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
