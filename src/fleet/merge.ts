import { isWithin } from '../../base/files.ts';
import type { Git } from '../../base/git/git.ts';
import { diffTrees } from '../../base/git/objects.ts';
import type { Commit } from '../../base/git/repository.ts';
import type { Reason } from '../../base/outcome.ts';
import { mergeTrees } from '../edit/merge/trees.ts';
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
  const merged: Part[] = [];
  const conflicts: Reason[] = [];
  let { tree } = base;
  for (const part of parts) {
    const merge = await mergeTrees(git, { ancestor: base.tree, mine: tree, theirs: part.tree });
    conflicts.push(...merge.conflicts.map((path) => conflictAt(path, part, merged)));
    if (merge.conflicts.length > 0) continue;
    tree = merge.tree;
    merged.push(part);
  }
  return { tree, conflicts };
}

function conflictAt(path: string, part: Part, merged: Part[]): Reason {
  const near = merged.filter(({ paths }) => paths.some((other) => isWithin(path, other) || isWithin(other, path)));
  const ids = [...(near.length > 0 ? near : merged), part].map(({ id }) => id);
  return { code: 'lanes_conflict', path, message: `has a conflict between the lanes ${named(ids)}` };
}
