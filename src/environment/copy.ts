import { realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { copyWithin } from '../../base/copy.ts';
import { foldersAbove, isWithin, lstatIfPresent } from '../../base/files.ts';
import { type Git, nulTerminated } from '../../base/git/git.ts';
import type { Repository } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { isCredentialFile } from '../../base/secrets/files.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import { holdsKey } from '../workspace/credentials.ts';
import { isInstalled, makeFoldersFor } from '../workspace/provisions.ts';
import { type Inventory, takeInventory } from './inventory.ts';

/** Each `copy` path must be one that the base leaves out, so that a repository cannot name a link of its own. */
export async function copyableFiles({ root, git }: Repository, names: string[], notes: string[]): Promise<string[]> {
  const paths: string[] = [];
  for (const name of names) {
    const path = posix.normalize(name).replace(/\/$/, '');
    if (/^(\/|\.\.(\/|$)|\.$|\.git(\/|$))/.test(path))
      throw usageError('bad_copy', `copy: ${name} is not a path inside the repository.`);
    const { exitCode } = await git.run(['check-ignore', '--quiet', '--', `./${path}`], { answers: [1, 128] });
    const isUntracked = async (): Promise<boolean> =>
      !(await git.text(['--literal-pathspecs', 'ls-files', '--', path]));
    if (exitCode === 0 || ((await isCredential(root, path)) && (await isUntracked()))) paths.push(path);
    else if (!statWithin(root)(path)) notes.push(notCopied(name));
    else throw usageError('bad_copy', `copy: ${name} is not git-ignored. Other files are in the base already.`);
  }
  const included = await includedFiles(git, root);
  return [...paths, ...included.filter((path) => !paths.some((named) => isWithin(named, path)))];
}

/** The files that `.worktreeinclude` matches, in the syntax of `.gitignore`, and that the base leaves out. */
async function includedFiles(git: Git, root: string): Promise<string[]> {
  if (!statWithin(root)('.worktreeinclude')?.isFile()) return [];
  const matched = await git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-from=.worktreeinclude']);
  const files = matched.filter(
    (path) => !path.endsWith('/') && !foldersAbove(path).some((folder) => isInstalled(root, folder)),
  );
  const input = nulTerminated(files.map((path) => `./${path}`));
  const ignored = new Set(await git.fields(['check-ignore', '-z', '--stdin'], { input, answers: [1] }));
  const leftOut: string[] = [];
  for (const path of files) if (ignored.has(`./${path}`) || (await isCredential(root, path))) leftOut.push(path);
  return leftOut;
}

async function isCredential(root: string, path: string): Promise<boolean> {
  return isCredentialFile(path) || holdsKey(root, path);
}

export function notCopied(name: string): string {
  return `copy: ${name} does not exist, so it was not copied.`;
}

export function copyFiles(paths: string[], from: string, to: string): void {
  for (const path of paths) {
    // A candidate may have put something else there, which could lead the copy anywhere.
    if (!makeFoldersFor(to, path) || lstatIfPresent(join(to, path))) continue;
    // Whoever can write to the checkout could otherwise fetch any file of the user's into the sandbox.
    const outside = (): Error => usageError('bad_copy', `copy: ${path} is a link that leads outside the repository.`);
    copyWithin(join(from, path), join(to, path), { folders: [from], links: 'kept', outside });
  }
}

/** Changes whenever what `copyFiles` would bring does. */
export function copyFingerprint(paths: string[], from: string): Inventory {
  return takeInventory(
    '',
    paths.map((path) => realpathSync(join(from, path)).slice(1)),
  );
}
