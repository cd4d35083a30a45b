import { isWithin } from '../../base/files.ts';
import type { Git } from '../../base/git/git.ts';
import { diffTrees } from '../../base/git/objects.ts';
import { textOfBytes } from '../../base/git/path-bytes.ts';
import type { Commit } from '../../base/git/repository.ts';
import type { Reason } from '../../base/outcome.ts';
import { commitTree } from '../workspace/refs.ts';
import { named } from './overlap.ts';

export interface Part {
  id: string;
  tree: string;
  /** What it changes. */
  paths: string[];
}

export async function partOf(git: Git, base: Commit, id: string, tree: string): Promise<Part> {
  return { id, tree, paths: (await diffTrees(git, base.tree, tree)).map(({ path }) => path) };
}

/** Merges the parts in order, in git's object store alone. One that conflicts is left out, so all conflicts are found. */
export async function mergeParts(
  git: Git,
  base: Commit,
  parts: Part[],
): Promise<{ tree: string; conflicts: Reason[] }> {
  // git finds the merge base through history, and a lane from an earlier run may stand on a twin of this base.
  const onBase = (tree: string): Promise<string> => commitTree(git, tree, [base.id], 'Part of a fleet');
  const merged: Part[] = [];
  const conflicts: Reason[] = [];
  let { tree } = base;
  for (const part of parts) {
    const sides = await Promise.all([onBase(tree), onBase(part.tree)]);
    const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides];
    const { exitCode, stdout } = await git.run(args, { answers: [1] });
    const [result = '', ...paths] = textOfBytes(stdout).split('\0').filter(Boolean);
    if (exitCode === 0) {
      tree = result;
      merged.push(part);
    } else {
      // git names a file that is in the way of a folder after the side that it came from.
      const plain = paths.map((path) => sides.reduce((name, side) => name.replace(`~${side}`, ''), path));
      conflicts.push(...(plain.length > 0 ? plain : ['.']).map((path) => conflictAt(path, part, merged)));
    }
  }
  return { tree, conflicts };
}

function conflictAt(path: string, part: Part, merged: Part[]): Reason {
  const near = merged.filter(({ paths }) => paths.some((other) => isWithin(path, other) || isWithin(other, path)));
  const ids = [...(near.length > 0 ? near : merged), part].map(({ id }) => id);
  return { code: 'lanes_conflict', path, message: `has a conflict between the lanes ${named(ids)}` };
}
