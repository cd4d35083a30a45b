import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeTree } from '../../../base/files.ts';
import { type Change, type Entry, Mode, sameEntry } from '../../../base/git/change.ts';
import { diffTrees, isSubmodule, readObjects } from '../../../base/git/objects.ts';
import type { Repository } from '../../../base/git/repository.ts';
import type { Reason } from '../../../base/outcome.ts';
import type { Checkout } from '../../../gate/snapshot/checkout.ts';
import { listFolder, statWithin } from '../../../gate/snapshot/disk.ts';
import { foldersAbove } from '../../../gate/snapshot/walk.ts';

export interface Merge {
  /** From the user's file as it is, to what it should become. */
  writes: Change[];
  conflicts: Reason[];
  /** Files in which the user has since rewritten what an earlier attempt brought. Their lines stay. */
  overridden: string[];
}

/**
 * Works out how `tree` lands on the user's files, without touching them. `checkout` sees those files against the
 * job's base, and `applied` is an earlier attempt that they may already hold.
 */
export async function planMerge(
  checkout: Checkout,
  repository: Repository,
  tree: string,
  applied: string | undefined,
  scratch: string,
): Promise<Merge> {
  const { git, root } = checkout;
  const [wanted, earlier] = await Promise.all([
    diffTrees(git, checkout.tree, tree),
    diffTrees(git, checkout.tree, applied ?? checkout.tree),
  ]);
  const earlierByPath = new Map(earlier.map(({ path, after }) => [path, after]));
  const undone = earlier.map(({ path, before }): [string, Change] => [path, { path, before, after: before }]);
  const targets = [
    ...new Map([...undone, ...wanted.map((change): [string, Change] => [change.path, change])]).values(),
  ];
  const current = await checkout.read(targets);
  const missing = targets.some(({ path, before }) => before && !current.has(path));
  const listed = new Set(missing ? await repository.git.fields(['ls-files', '-t', '-z']) : []);

  const merge: Merge = { writes: [], conflicts: [], overridden: [] };
  const conflict = (path: string, message: string): void =>
    void merge.conflicts.push({ code: 'conflict', path, message });
  for (const { path, before, after } of targets) {
    const mine = current.get(path);
    const ancestor = earlierByPath.has(path) ? earlierByPath.get(path) : before;
    if (isSubmodule(before) || isSubmodule(after)) conflict(path, 'is a submodule; merge the branch with git instead');
    else if (!mine && listed.has(`S ${path}`))
      conflict(path, 'is outside your sparse checkout; bring its folder in with `git sparse-checkout add`');
    else if (sameEntry(mine, after)) continue;
    else if (sameEntry(mine, before) || sameEntry(mine, ancestor)) merge.writes.push({ path, before: mine, after });
    else if (!mine) conflict(path, 'is changed by the job, but is not among your files');
    else if (!after) conflict(path, 'is deleted by the job, but you have changed it');
    else if (!ancestor) conflict(path, 'is created by the job, but you have a different file there');
    else {
      // Whatever the user has undone of the earlier attempt comes back, so that they get the whole change.
      const whole = before && (await mergeFile(checkout, { ancestor: before, mine, after: ancestor }, scratch));
      if (!whole) merge.overridden.push(path);
      const sides = { ancestor, mine: whole ?? mine, after };
      const merged = whole || !before || applied !== tree ? await mergeFile(checkout, sides, scratch) : undefined;
      if (!merged) conflict(path, 'was changed in the same place by you and by the job');
      else if (!sameEntry(merged, mine)) merge.writes.push({ path, before: mine, after: merged });
    }
  }

  const removed = new Set(merge.writes.flatMap(({ path, after }) => (after ? [] : path)));
  for (const { path, before, after } of merge.writes) {
    const obstacle = after && !before ? obstacleTo(root, path, removed) : undefined;
    if (obstacle) conflict(path, `is created by the job, but your ${obstacle} is in the way`);
  }
  return merge;
}

/** Whether applying `tree` would have nothing to do. */
export async function holdsAllOf(
  checkout: Checkout,
  repository: Repository,
  tree: string,
  applied?: string,
): Promise<boolean> {
  const scratch = mkdtempSync(join(tmpdir(), 'agy-gate-'));
  const { writes, conflicts } = await planMerge(checkout, repository, tree, applied, scratch).finally(() =>
    removeTree(scratch),
  );
  return writes.length + conflicts.length === 0;
}

async function mergeFile(
  { git }: Checkout,
  sides: Record<'ancestor' | 'mine' | 'after', Entry>,
  scratch: string,
): Promise<Entry | undefined> {
  const { ancestor, mine, after } = sides;
  const entries = [mine, ancestor, after];
  if (entries.some(({ mode }) => mode === Mode.link)) return undefined;
  const mode = mine.mode === ancestor.mode ? after.mode : mine.mode;
  if (mine.oid === ancestor.oid || after.oid === ancestor.oid)
    return { mode, oid: mine.oid === ancestor.oid ? after.oid : mine.oid };

  const contents = await readObjects(
    git,
    entries.map(({ oid }) => oid),
  );
  const files = contents.map((content, side) => {
    if (!content) throw new Error(`git has lost the object ${entries[side]?.oid}.`);
    writeFileSync(join(scratch, `side-${side}`), content);
    return join(scratch, `side-${side}`);
  });
  // It exits with the number of conflicts, or 255 for a binary file.
  const answers = Array.from({ length: 255 }, (_, index) => index + 1);
  const { exitCode, stdout } = await git.run(['merge-file', '--stdout', ...files], { answers });
  return exitCode === 0
    ? { mode, oid: await git.text(['hash-object', '-w', '--no-filters', '--stdin'], { input: stdout }) }
    : undefined;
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
