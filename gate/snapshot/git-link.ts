import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lstatIfPresent, readFolder, realPath } from '../../base/files.ts';
import type { Repository } from '../../base/git/repository.ts';
import type { Reason } from '../../base/outcome.ts';

/** A worktree whose `.git` leads to another's would have that one's index and HEAD read, and later committed to. */
export function linkViolations({ root, gitDir, commonDir }: Repository): Reason[] {
  const link = join(root, '.git');
  if (lstatIfPresent(link)?.isDirectory()) return [];
  const registry = join(commonDir, 'worktrees');
  const entries = readFolder(registry).map((name) => join(registry, name));
  const owner = ownerOf(gitDir);
  // A worktree that was only moved names a place that is empty now.
  const isAnothers = owner !== undefined && owner !== link && lstatIfPresent(owner) !== undefined;
  const hasOwnElsewhere = owner !== link && entries.some((entry) => ownerOf(entry) === link);
  const message = "leads to another worktree's index and HEAD. Put it back with `git worktree repair`";
  return isAnothers || hasOwnElsewhere ? [{ code: 'worktree_link_changed', path: '.git', message }] : [];
}

/** The `.git` file that a worktree's entry says is its own. */
function ownerOf(entry: string): string | undefined {
  const file = join(entry, 'gitdir');
  return lstatIfPresent(file)?.isFile() ? realPath(resolve(entry, readFileSync(file, 'utf8').trim())) : undefined;
}
