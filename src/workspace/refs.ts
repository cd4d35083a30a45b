import { batched } from '../../base/batched.ts';
import { Git } from '../../base/git/git.ts';
import { readObjects } from '../../base/git/objects.ts';
import type { Repository } from '../../base/git/repository.ts';
import { prerequisiteError } from '../../base/outcome.ts';

/** git on a repository's objects and refs, whatever has become of its checkouts. */
export function storeGit(commonDir: string): Git {
  return new Git(commonDir, { GIT_DIR: commonDir });
}

export function branchOf(job: string): string {
  return `agy/${job}`;
}

export function isJobBranch(ref: string): boolean {
  return ref.startsWith(`refs/heads/${branchOf('')}`);
}

/**
 * What the names of the refs that keep a job's base and attempts start with. Both are out of the way of `git branch`
 * and `git push`. Not even `--mirror` pushes a ref that lies directly in `refs/`, as the stash does.
 */
export function refPrefixesOf(job: string): { usual: string; unpushable: string } {
  return { usual: `refs/agy-gate/${job}/`, unpushable: `refs/agy-gate.${job}.` };
}

export function keepingRef(job: string, name: number | 'base', { isPrivate }: { isPrivate: boolean }): string {
  return refPrefixesOf(job)[isPrivate ? 'unpushable' : 'usual'] + name;
}

export async function isKept(git: Git, job: string, name: number | 'base'): Promise<boolean> {
  const found = await Promise.all(Object.values(refPrefixesOf(job)).map((prefix) => exists(git, prefix + name)));
  return found.includes(true);
}

/** The subject of a commit that holds the user's working files. */
export const UNCOMMITTED = 'Uncommitted work';

/** `commit` itself, or if it builds on the user's uncommitted work, the commit that this work was done on. */
export async function withoutUncommitted(git: Git, commit: string): Promise<string> {
  const unpublished = [commit, '--not', `--exclude=${branchOf('*')}`, '--branches', '--remotes'];
  const found = await git.text(['rev-list', '--no-commit-header', '--format=%P%x00%s', ...unpublished]);
  const commits = found.split('\n').map((line) => line.split('\0'));
  return commits.findLast(([, subject]) => subject === UNCOMMITTED)?.[0] || commit;
}

/** Commits as the user, or as agy-gate where git does not know who they are. */
export async function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
  const input = `${message.replaceAll('\0', '')}\n`;
  const commit = await git.text(['-c', 'user.useConfigOnly=true', ...args], { input, answers: [128] });
  return commit || git.text(['-c', 'user.name=agy-gate', '-c', 'user.email=agy-gate@localhost', ...args], { input });
}

/** Sets refs all at once or not at all. A symbolic ref is replaced, never followed. */
export async function setRefs(git: Git, refs: Record<string, string>): Promise<void> {
  const input = Object.entries(refs)
    .map(([ref, commit]) => `update ${ref} ${commit}\n`)
    .join('');
  const patient = ['-c', 'core.filesRefLockTimeout=5000'];
  await git.run([...patient, 'update-ref', '--no-deref', '-m', 'agy-gate', '--stdin'], { input });
}

export async function readRef(git: Git, ref: string): Promise<string | undefined> {
  return (await git.text(['rev-parse', '--verify', '--quiet', ref], { answers: [1] })) || undefined;
}

export async function isAncestor({ git }: Repository, older: string, newer: string): Promise<boolean> {
  return (await git.run(['merge-base', '--is-ancestor', older, newer], { answers: [1, 128] })).exitCode === 0;
}

/** Whether a store has a ref or object of this name. */
export const exists = forEachStore(async (git, names) => (await readObjects(git, names)).map(Boolean));

/** Whether a branch that is no job's has the commit. */
export const isMerged = forEachStore(async (git, commits) => {
  const present = await readObjects(git, commits);
  const input = commits.flatMap((commit, at) => (present[at] ? `${commit}\n` : [])).join('');
  const others = ['--not', `--exclude=${branchOf('*')}`, '--branches'];
  const unmerged = new Set((await git.text(['rev-list', '--stdin', ...others], { input })).split('\n'));
  return commits.map((commit, at) => present[at] !== undefined && !unmerged.has(commit));
});

/** `gc` asks of every job, so questions that are put to one `storeGit` at the same time are answered together. */
function forEachStore(
  answerAll: (git: Git, names: string[]) => Promise<boolean[]>,
): (git: Git, name: string) => Promise<boolean> {
  const stores = new Map<string, (name: string) => Promise<boolean>>();
  return (git, name) => {
    const ask = stores.get(git.cwd) ?? batched((names: string[]) => answerAll(git, names));
    stores.set(git.cwd, ask);
    return ask(name);
  };
}

/** git cannot have both a branch `agy` and branches below `agy/`. */
export async function requireRoomForBranches(git: Git): Promise<void> {
  if (!(await readRef(git, 'refs/heads/agy'))) return;
  throw prerequisiteError(
    'branch_in_the_way',
    'A branch named agy leaves no room for agy/JOB. Fix: git branch -m agy NEW_NAME',
  );
}
