import { type Git, lfsMissing } from '../../base/git/git.ts';
import type { Conventions } from '../../base/git/repository.ts';

/** Without its filter, git checks out LFS pointers in place of files, and says nothing. */
export async function requireLfs(git: Git, { settings }: Conventions): Promise<void> {
  if (settings.some(([key]) => key.startsWith('filter.lfs.'))) return;
  if (await git.text(['ls-files', ':(attr:filter=lfs)'])) throw lfsMissing();
}
