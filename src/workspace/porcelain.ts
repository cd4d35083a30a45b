// The driver's porcelain, run by simple-git. Plumbing goes through `Git`.

import { type SimpleGit, simpleGit } from 'simple-git';
import { gitEnvironment, PINNED_SETTINGS } from '../../base/git/environment.ts';
import { explainedFailure } from '../../base/git/git.ts';
import { messageOf } from '../../base/outcome.ts';

export interface WorktreeEntry {
  path: string;
  /** The branch that is checked out, if any. */
  ref?: string;
}

export async function listWorktrees(commonDir: string): Promise<WorktreeEntry[]> {
  const listing = await gitIn(commonDir, { GIT_DIR: commonDir }).raw('worktree', 'list', '--porcelain', '-z');
  return listing.split('\0\0').flatMap((entry) => {
    const fields = entry.split('\0');
    const field = (name: string): string | undefined =>
      fields.find((each) => each.startsWith(`${name} `))?.slice(name.length + 1);
    const path = field('worktree');
    return path === undefined ? [] : { path, ref: field('branch') };
  });
}

/** Registers `folder` as a worktree at `commit`, on no branch and with no files. */
export async function addEmptyWorktree(commonDir: string, folder: string, commit: string): Promise<void> {
  await gitIn(commonDir, { GIT_DIR: commonDir }).raw('worktree', 'add', '--no-checkout', '--detach', folder, commit);
}

/** Checks `commit` out in the empty `folder`, as a clone that borrows the objects of `commonDir`. */
export async function cloneShared(commonDir: string, folder: string, commit: string): Promise<void> {
  await gitIn(folder, { GIT_ALLOW_PROTOCOL: 'file' }).clone(commonDir, '.', ['--shared', '--no-checkout', NO_TEMPLATE]);
  await gitIn(folder)
    .checkout(['--quiet', '--detach', commit])
    .catch((error: unknown) => {
      throw explainedFailure(messageOf(error)) ?? error;
    });
}

/** Makes `root` a repository with one commit of its files. No identity, template or ignore rule of the user's is read. */
export async function initWithCommit(root: string): Promise<void> {
  const apart = { HOME: root, XDG_CONFIG_HOME: root, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  await gitIn(root, apart, ['user.name=agy-gate', 'user.email=agy-gate@localhost'])
    .init([NO_TEMPLATE, '--initial-branch=main'])
    .add('--all')
    .commit('Start');
}

const NO_TEMPLATE = '--template=';

function gitIn(baseDir: string, variables: NodeJS.ProcessEnv = {}, config: string[] = []): SimpleGit {
  const env = gitEnvironment(variables);
  // simple-git guards against untrusted settings. Ours are there to switch programs and templates off.
  const allowed = {
    allowEnvironment: Object.keys(env),
    allowConfig: Object.keys(PINNED_SETTINGS),
    unsafe: { allowUnsafeTemplateDir: true },
  };
  return simpleGit({ baseDir, config, ...allowed }).env(env);
}
