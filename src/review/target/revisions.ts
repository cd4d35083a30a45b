import { copyFileSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { quote } from 'shell-quote';
import { type Failure, type Git, removeTree, unlessMissing, usageError } from '../../../gate/index.ts';

export function emptyTree(git: Git): Promise<string> {
  return git.text(['hash-object', '-t', 'tree', '--stdin'], { input: '' });
}

export async function findCommit(git: Git, ref: string): Promise<string | undefined> {
  const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`];
  const commit = ref.includes('\0') ? '' : await git.text(args, { answers: [1, 128] });
  return /^[0-9a-f]+$/.test(commit) ? commit : undefined;
}

/** A branch that exists only on `origin`, as is usual in CI, is found under its plain name too. */
export async function requireCommit(git: Git, ref: string): Promise<string> {
  const commit = (await findCommit(git, ref)) ?? (await findCommit(git, `origin/${ref}`));
  if (commit) return commit;
  if (await isShallow(git)) throw shallowClone(`"${ref}" is not in this shallow clone`, ref);
  throw usageError('bad_ref', `"${ref}" names no commit. \`git branch --all\` lists the branches.`);
}

export async function mergeBase(git: Git, ref: string, head: string): Promise<string> {
  const base = await git.text(['merge-base', await requireCommit(git, ref), head], { answers: [1] });
  if (base) return base;
  if (await isShallow(git)) throw shallowClone(`This shallow clone does not reach where HEAD left ${ref}`, ref);
  throw usageError('no_merge_base', `${ref} and HEAD share no history. Name the branch that this one started from.`);
}

/** Read from the commit itself, since git shows one at a shallow boundary as having no parent. */
export async function firstParent(git: Git, commit: string): Promise<string> {
  const parent = /^tree \w+\nparent (\w+)/.exec(await git.text(['cat-file', 'commit', commit]))?.[1];
  if (parent === undefined) return emptyTree(git);
  if (await findCommit(git, parent)) return parent;
  throw shallowClone(`This shallow clone lacks the parent of ${commit.slice(0, 12)}`);
}

/** The index as a tree. It is written from a copy, because git would otherwise update the index's cache. */
export async function stagedTree(git: Git, indexFile?: string): Promise<string> {
  const index = indexFile ?? resolve(git.cwd, await git.text(['rev-parse', '--git-path', 'index']));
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

async function isShallow(git: Git): Promise<boolean> {
  return (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
}

function shallowClone(cause: string, ref = ''): Failure {
  const branch = /^(?!HEAD$|[0-9a-f]{7,}$)(?:origin\/)?(\w[\w./-]*)$/.exec(ref)?.[1];
  const refspec = branch ? ` ${quote([branch])}:refs/remotes/origin/${quote([branch])}` : '';
  const fetch = `git fetch --unshallow origin${refspec}`;
  return usageError('shallow_clone', `${cause}. Run \`${fetch}\`, or check out with fetch-depth: 0.`);
}
