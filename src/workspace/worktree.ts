import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithin, lstatIfPresent, readFolder, removeTree, sha256, unlessMissing } from '../../base/files.ts';
import { isOurs, stateFolder } from '../state/folders.ts';
import { whileLocked } from '../state/lock.ts';
import { addEmptyWorktree, listWorktrees } from './porcelain.ts';
import { copyIndex } from './private-git.ts';
import type { Workspace } from './workspace.ts';

/** A workspace while it is registered with git as a worktree. It is on no branch, as its base may be uncommitted work. */
export class Worktree {
  readonly #workspace: Workspace;
  readonly #job: string;
  readonly #commonDir: string;
  readonly #base: string;
  #gitDir?: string;

  constructor(workspace: Workspace, job: string, commonDir: string, base: string) {
    this.#workspace = workspace;
    this.#job = job;
    this.#commonDir = commonDir;
    this.#base = base;
  }

  /** git makes a worktree only in an empty folder, so it makes one beside ours and we take over its link. */
  async attach(): Promise<void> {
    const { slot, root } = this.#workspace;
    const stand = join(slot, `agy-${this.#job}`);
    this.#gitDir = await inTurn(this.#commonDir, async () => {
      unregister(this.#commonDir, this.#job, slot);
      removeTree(stand);
      await addEmptyWorktree(this.#commonDir, stand, this.#base);
      const gitDir = resolve(stand, readFileSync(join(stand, '.git'), 'utf8').replace(/^gitdir: |\n$/g, ''));
      this.#writeLink(gitDir);
      writeFileSync(join(gitDir, 'gitdir'), `${root}/.git\n`);
      removeTree(stand);
      return gitDir;
    });
    copyIndex(this.#workspace, join(this.#gitDir, 'index'));
  }

  /** Makes `.git` the link to the user's repository again, in place of any private one that commands had. */
  link(): void {
    if (this.#gitDir === undefined) throw new Error('The worktree is not attached.');
    this.#writeLink(this.#gitDir);
  }

  /** Whether `.git` is still our link. */
  get isIntact(): boolean {
    const link = join(this.#workspace.root, '.git');
    return lstatIfPresent(link)?.isFile() === true && readFileSync(link, 'utf8') === `gitdir: ${this.#gitDir}\n`;
  }

  async detach(): Promise<void> {
    await forgetWorktree(this.#commonDir, this.#job);
    this.#unlink();
  }

  #writeLink(gitDir: string): void {
    this.#unlink();
    writeFileSync(join(this.#workspace.root, '.git'), `gitdir: ${gitDir}\n`);
  }

  /** A command may have left the root read-only. */
  #unlink(): void {
    const { root } = this.#workspace;
    const stats = lstatIfPresent(root);
    if (stats?.isDirectory() && (stats.mode & 0o700) !== 0o700) chmodSync(root, stats.mode | 0o700);
    removeTree(join(root, '.git'));
  }
}

export async function forgetWorktree(commonDir: string, job: string): Promise<void> {
  await inTurn(commonDir, async () => unregister(commonDir, job));
}

/**
 * Removes the job's entry, even a half-made one, and any that an earlier job left for `slot`. Unlike
 * `git worktree prune`, this cannot touch a worktree of the user's on a disk that is not mounted.
 */
function unregister(commonDir: string, job: string, slot?: string): void {
  const registry = join(commonDir, 'worktrees');
  for (const name of readFolder(registry)) {
    const target = unlessMissing(() => readFileSync(join(registry, name, 'gitdir'), 'utf8').trim());
    const leadsInto = (folder?: string): boolean =>
      Boolean(folder && target && isWithin(folder, resolve(registry, name, target)));
    // git adds a number to a name that is taken.
    const isOwn = new RegExp(`^agy-${job}\\d*$`).test(name) && (!target || isOurs(resolve(registry, name, target)));
    if (isOwn || leadsInto(slot)) removeTree(join(registry, name));
  }
}

/** git fails if it lists worktrees while another is half made. */
function inTurn<T>(commonDir: string, work: () => Promise<T>): Promise<T> {
  return whileLocked(stateFolder('locks', sha256(commonDir).slice(0, 16)), work);
}

/** Where the user, rather than a job, has `branch` checked out. */
export async function userCheckoutOf(commonDir: string, branch: string): Promise<string | undefined> {
  const worktrees = await inTurn(commonDir, () => listWorktrees(commonDir));
  return worktrees.find(({ path, ref }) => ref === `refs/heads/${branch}` && !isOurs(path))?.path;
}
