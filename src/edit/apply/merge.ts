import { together } from '../../../base/batched.ts';
import { foldersAbove } from '../../../base/files.ts';
import { type Change, type Entry, Mode, sameEntry } from '../../../base/git/change.ts';
import { diffTrees, isSubmodule, listTree } from '../../../base/git/objects.ts';
import type { Repository } from '../../../base/git/repository.ts';
import type { Reason } from '../../../base/outcome.ts';
import type { Checkout } from '../../../gate/snapshot/checkout.ts';
import { listFolder, statWithin } from '../../../gate/snapshot/disk.ts';
import { Blobs } from '../merge/blobs.ts';
import { mergeFile, restoreFile } from '../merge/file.ts';
import type { Taken } from './journal.ts';

/** The user's files, which `checkout` sees against the job's base. */
export interface Target {
  repository: Repository;
  checkout: Checkout;
}

export interface Merge {
  /** From the user's file as it is, to what it should become. */
  writes: Change[];
  /** What each path will then have been given. */
  files: Taken[];
  conflicts: Reason[];
  /** Files in which the user has since rewritten what the job brought. Their lines stay. */
  overridden: { path: string; override: Override }[];
}

/** Whether some of the job's lines are left, or none. */
type Override = 'edited' | 'replaced';

type Resolution = { conflict: string } | { result?: Entry; override?: Override };

export const IN_BOTH = 'was changed in the same place by you and by the job';

/** The paths that `tree` concerns, with the base's and the job's entries. That includes what it no longer changes. */
export async function pathsOf({ checkout }: Target, tree: string, taken: Taken[]): Promise<Change[]> {
  const wanted = await diffTrees(checkout.git, checkout.tree, tree);
  const changed = new Set(wanted.map(({ path }) => path));
  const dropped = taken.filter(({ path }) => !changed.has(path));
  if (dropped.length === 0) return wanted;
  const base = new Map((await listTree(checkout.git, checkout.tree)).map(({ path, ...entry }) => [path, entry]));
  return [...wanted, ...dropped.map(({ path }) => ({ path, before: base.get(path), after: base.get(path) }))];
}

/** Works out how the job's `paths` land on the user's files, without touching them. */
export async function planMerge({ checkout, repository }: Target, paths: Change[], taken: Taken[]): Promise<Merge> {
  const current = await checkout.read(paths);
  const missing = paths.some(({ path, before }) => before && !current.has(path));
  const listed = new Set(missing ? await repository.git.fields(['ls-files', '-t', '-z']) : []);
  const takenByPath = new Map(taken.map((file) => [file.path, file]));

  const blobs = new Blobs(checkout.git);
  const resolved = await together(paths, async (change) => {
    const mine = current.get(change.path);
    const resolution: Resolution =
      !mine && listed.has(`S ${change.path}`)
        ? { conflict: 'is outside your sparse checkout; bring its folder in with `git sparse-checkout add`' }
        : await resolve(blobs, change, mine, await onBase(blobs, takenByPath.get(change.path), change));
    return { ...change, mine, resolution };
  });

  const merge: Merge = { writes: [], files: [], conflicts: [], overridden: [] };
  const conflict = (path: string, message: string): void =>
    void merge.conflicts.push({ code: 'conflict', path, message });
  for (const { path, before: base, after: source, mine, resolution } of resolved) {
    if ('conflict' in resolution) {
      conflict(path, resolution.conflict);
      continue;
    }
    const { result, override } = resolution;
    if (!sameEntry(result, mine)) merge.writes.push({ path, before: mine, after: result });
    if (override) merge.overridden.push({ path, override });
    merge.files.push({ path, base, source, result: override ? undefined : result });
  }

  const removed = new Set(merge.writes.flatMap(({ path, after }) => (after ? [] : path)));
  for (const { path, before, after } of merge.writes) {
    const obstacle = after && !before ? obstacleTo(checkout.root, path, removed) : undefined;
    if (obstacle) conflict(path, `is created by the job, but your ${obstacle} is in the way`);
  }
  return merge;
}

/** Whether the user's files have every line of `tree`'s change. */
export async function holdsAllOf(target: Target, tree: string, taken: Taken[]): Promise<boolean> {
  const { writes, conflicts, overridden } = await planMerge(target, await pathsOf(target, tree, taken), taken);
  return writes.length + conflicts.length + overridden.length === 0;
}

async function resolve(
  blobs: Blobs,
  { before: base, after: theirs }: Change,
  mine?: Entry,
  taken?: Taken,
): Promise<Resolution> {
  if (isSubmodule(base) || isSubmodule(theirs))
    return { conflict: 'is a submodule; merge the branch with git instead' };
  if ([theirs, base, taken ? taken.source : base].some((entry) => sameEntry(mine, entry))) return { result: theirs };
  if (!mine) return { conflict: 'is changed by the job, but is not among your files' };
  if (!theirs) return { conflict: 'is deleted by the job, but you have changed it' };
  const ancestor = taken?.source ?? base;
  if (!ancestor) return { conflict: 'is created by the job, but you have a different file there' };

  // Whatever the user has undone of what they were given comes back, so that they get the whole change.
  const restored =
    !taken?.source || sameEntry(mine, taken.result)
      ? { entry: mine, isEdited: false }
      : await restoreFile(blobs, { ancestor: base ?? (await emptyFile(blobs)), mine, theirs: ancestor });
  const result = await mergeFile(blobs, { ancestor, mine: restored?.entry ?? mine, theirs });
  if (!result) return { conflict: IN_BOTH };
  return { result, override: restored ? (restored.isEdited ? 'edited' : undefined) : 'replaced' };
}

/** After `recheck --onto`, what the path was given, as it would be on the job's new base. */
async function onBase(
  blobs: Blobs,
  taken: Taken | undefined,
  { before: base, after }: Change,
): Promise<Taken | undefined> {
  if (!taken || sameEntry(taken.base, base)) return taken;
  const { base: ancestor, source: theirs } = taken;
  const moved = ancestor && base && theirs && (await mergeFile(blobs, { ancestor, mine: base, theirs }));
  return { path: taken.path, base, source: moved ?? after };
}

async function emptyFile(blobs: Blobs): Promise<Entry> {
  return { mode: Mode.file, oid: await blobs.store(Buffer.alloc(0)) };
}

/** Something of the user's that stands where a new file, or a folder above it, has to go. */
function obstacleTo(root: string, path: string, removed: ReadonlySet<string>): string | undefined {
  const stat = statWithin(root);
  const above = foldersAbove(path).find((folder) => stat(folder)?.isDirectory() === false && !removed.has(folder));
  const within = (at: string): string | undefined => {
    if (!stat(at)?.isDirectory()) return removed.has(at) ? undefined : at;
    return listFolder(root, at)
      ?.map((item) => within(item.path))
      .find(Boolean);
  };
  return above ?? (stat(path) && within(path));
}
