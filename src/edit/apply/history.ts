import { existsSync } from 'node:fs';
import { together } from '../../../base/batched.ts';
import { sameEntry } from '../../../base/git/change.ts';
import { diffTrees } from '../../../base/git/objects.ts';
import { statWithin } from '../../../gate/snapshot/disk.ts';
import { Hasher } from '../../../gate/snapshot/hasher.ts';
import { isAncestor } from '../../workspace/refs.ts';
import { Blobs } from '../merge/blobs.ts';
import { showsChange } from '../merge/file.ts';
import { readEditState } from '../state.ts';
import { type AppliedFiles, type Applying, applied, applying, type Taken } from './journal.ts';
import { holdsAllOf, type Target } from './merge.ts';

/** What a checkout has had of a job so far. */
export interface History extends AppliedFiles {
  /** The files that an `apply` had reached when it was cut short. `files` has them too. */
  cutShort?: Applying;
}

/** By `apply`, finished or not, or since then by a merge, squash or pick of another attempt than `wanted`. */
export async function historyOf(job: string, target: Target, wanted: string): Promise<History> {
  const { checkout, repository } = target;
  const { attempts, applied: treesOnly } = readEditState(job);
  const takenWhole = async (tree: string): Promise<History> => {
    const base = attempts.find((attempt) => attempt.tree === tree)?.base?.tree ?? checkout.tree;
    const changes = await diffTrees(checkout.git, base, tree);
    return { tree, files: changes.map(({ path, before, after }) => ({ path, base: before, source: after })) };
  };
  // Release 0.1.0 recorded the attempt, but not the files.
  const old = treesOnly?.[checkout.root];
  let history: History = applied.read(job)[checkout.root] ?? (old ? await takenWhole(old) : { files: [] });
  const begun = applying.read(job)[checkout.root];
  if (begun) {
    const cutShort = await reached(target, begun, history.files);
    return { ...history, files: overlaid(history.files, cutShort), cutShort };
  }

  const recorded = history.tree;
  for (const { verdict, commit, tree, base } of attempts.slice(
    attempts.findIndex(({ tree }) => tree === recorded) + 1,
  )) {
    if (verdict !== 'passed' || tree === wanted || (base && base.tree !== checkout.tree)) continue;
    const isMerged = recorded === undefined && (await isAncestor(repository, commit, 'HEAD'));
    if (isMerged || (await holdsAllOf(target, tree, history.files))) history = await takenWhole(tree);
  }
  return history;
}

/** Whether the files are still, byte for byte, what `apply` made of all of `tree`. It spares asking git. */
export function isAsApplied(root: string, job: string, tree: string): boolean {
  const taken = applied.read(job)[root];
  if (taken?.tree !== tree || !existsSync(root)) return false;
  const [stat, hasher] = [statWithin(root), new Hasher(root, tree.length === 64 ? 'sha256' : 'sha1')];
  return taken.files.every(({ path, source, result }) => {
    const stats = stat(path);
    if (!stats) return !source && !result;
    return (stats.isFile() || stats.isSymbolicLink()) && sameEntry(hasher.entry(path, stats), result);
  });
}

export function overlaid<File extends Taken>(older: File[], newer: File[]): File[] {
  return [...new Map([...older, ...newer].map((file) => [file.path, file])).values()];
}

async function reached({ checkout }: Target, begun: Applying, earlier: Taken[]): Promise<Applying> {
  const current = await checkout.read(begun.map(({ path, base }) => ({ path, before: base })));
  const earlierByPath = new Map(earlier.map((file) => [file.path, file]));
  const blobs = new Blobs(checkout.git);
  const wasReached = await together(begun, async ({ path, base, before, source: theirs, result }) => {
    const mine = current.get(path);
    if (sameEntry(mine, before)) return false;
    const ancestor = earlierByPath.get(path)?.source ?? base;
    // If it is neither, the user has edited it since, and only its lines can tell.
    const isInDoubt = !sameEntry(mine, result) && ancestor && mine && theirs;
    return !isInDoubt || showsChange(blobs, { ancestor, mine, theirs });
  });
  return begun.filter((_, at) => wasReached[at]);
}
