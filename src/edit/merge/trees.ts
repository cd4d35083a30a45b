import { together } from '../../../base/batched.ts';
import type { Change } from '../../../base/git/change.ts';
import type { Git } from '../../../base/git/git.ts';
import { diffTrees, editTree } from '../../../base/git/objects.ts';
import { textOfBytes } from '../../../base/git/path-bytes.ts';
import { commitTree } from '../../workspace/refs.ts';
import { Blobs } from './blobs.ts';
import { stillWanted } from './file.ts';

/** The change from `ancestor` to `theirs` is to reach `mine`. */
export type Trees = Record<'ancestor' | 'mine' | 'theirs', string>;

/** Merges in git's object store alone, following renames. With any `conflicts`, which are paths, the tree is of no use. */
export async function mergeTrees(git: Git, trees: Trees): Promise<{ tree: string; conflicts: string[] }> {
  const { ancestor, mine } = trees;
  if (mine === ancestor) return { tree: trees.theirs, conflicts: [] };
  // git finds the ancestor through history, so the three trees are given one of their own.
  const [root, theirs] = await Promise.all([commitTree(git, ancestor, [], 'Ancestor'), withoutHeld(git, trees)]);
  const sides = await Promise.all([mine, theirs].map((tree) => commitTree(git, tree, [root], 'Side')));
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...sides];
  const { exitCode, stdout } = await git.run(args, { answers: [1] });
  const [tree = '', ...paths] = textOfBytes(stdout).split('\0').filter(Boolean);
  // git names a file that is in the way of a folder after the side that it came from.
  const conflicts = paths.map((path) => sides.reduce((name, side) => name.replace(`~${side}`, ''), path));
  return { tree, conflicts: exitCode !== 0 && conflicts.length === 0 ? ['.'] : conflicts };
}

async function withoutHeld(git: Git, trees: Trees): Promise<string> {
  const [own, wanted] = await Promise.all([
    diffTrees(git, trees.ancestor, trees.mine),
    diffTrees(git, trees.ancestor, trees.theirs),
  ]);
  const ownByPath = new Map(own.map(({ path, after }) => [path, after]));
  const blobs = new Blobs(git);
  const trimmed = await together(wanted, async ({ path, before: ancestor, after: theirs }): Promise<Change[]> => {
    const mine = ownByPath.get(path);
    if (!ancestor || !mine || !theirs || mine.oid === theirs.oid) return [];
    const after = await stillWanted(blobs, { ancestor, mine, theirs });
    return after.oid === theirs.oid ? [] : [{ path, after }];
  });
  return editTree(git, trees.theirs, trimmed.flat());
}
