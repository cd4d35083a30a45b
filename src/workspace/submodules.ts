import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Mode } from '../../base/git/change.ts';
import { Git } from '../../base/git/git.ts';
import { openRepository, resolveCommit } from '../../base/git/repository.ts';
import { prerequisiteError } from '../../base/outcome.ts';
import { cloneShared } from './porcelain.ts';

/** Fills each submodule of `tree` from the user's own copy of it, without the network. */
export async function provideSubmodules(git: Git, tree: string, from: string): Promise<void> {
  for (const { path, commit } of await submodulesOf(git, tree)) {
    const source = await openRepository(join(from, path)).catch(() => undefined);
    if (!source || !(await resolveCommit(source, commit))) {
      const fix = 'Run `git submodule update --init --recursive` first, with the base checked out.';
      throw prerequisiteError(
        'submodule_missing',
        `The submodule ${join(from, path)} does not have commit ${commit}. ${fix}`,
      );
    }
    const folder = join(git.cwd, path);
    await cloneShared(source.commonDir, folder, commit);
    await provideSubmodules(new Git(folder), commit, source.root);
  }
}

export function hasSubmodules(root: string): boolean {
  return existsSync(join(root, '.gitmodules'));
}

/** None where the working files have no `.gitmodules`, which spares listing the tree. */
export async function submodulesOf(git: Git, tree: string): Promise<{ path: string; commit: string }[]> {
  if (!hasSubmodules(git.cwd)) return [];
  return (await git.fields(['ls-tree', '-r', '-d', '-z', tree]))
    .filter((entry) => entry.startsWith(Mode.submodule))
    .map((entry) => ({ path: entry.slice(entry.indexOf('\t') + 1), commit: entry.split(/[ \t]/)[2] ?? '' }));
}
