import { cpSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isWithin } from '../../base/files.ts';
import type { Repository } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { statWithin } from '../../gate/snapshot/disk.ts';
import { type Manifest, recordManifest } from '../workspace/manifest.ts';

/** Each `copy` path must be git-ignored, so that a repository cannot name a link of its own. */
export async function copyableFiles({ root, git }: Repository, names: string[], notes: string[]): Promise<string[]> {
  const paths: string[] = [];
  for (const name of names) {
    const path = posix.normalize(name).replace(/\/$/, '');
    if (/^(\/|\.\.(\/|$)|\.$|\.git(\/|$))/.test(path))
      throw usageError('bad_copy', `copy: ${name} is not a path inside the repository.`);
    const { exitCode } = await git.run(['check-ignore', '--quiet', '--', `./${path}`], { answers: [1, 128] });
    if (exitCode === 0) paths.push(path);
    else if (!statWithin(root)(path)) notes.push(notCopied(name));
    else throw usageError('bad_copy', `copy: ${name} is not git-ignored. Other files are in the base already.`);
  }
  return paths;
}

export function notCopied(name: string): string {
  return `copy: ${name} does not exist, so it was not copied.`;
}

export function copyFiles(paths: string[], from: string, to: string): void {
  for (const path of paths) {
    const source = realpathSync(join(from, path));
    // Whoever can write to the checkout could otherwise fetch any file of the user's into the sandbox.
    if (!isWithin(from, source))
      throw usageError('bad_copy', `copy: ${path} is a link that leads outside the repository.`);
    cpSync(source, join(to, path), { recursive: true, verbatimSymlinks: true });
  }
}

/** Changes whenever what `copyFiles` would bring does. */
export function copyFingerprint(paths: string[], from: string): Manifest {
  return recordManifest(
    '',
    paths.map((path) => realpathSync(join(from, path)).slice(1)),
  );
}
