import { type Entry, Mode } from '../../base/git/change.ts';
import type { Repository } from '../../base/git/repository.ts';
import { openRepository } from '../../base/git/repository.ts';
import { listFolder } from './disk.ts';
import type { Snapshot, SnapshotOptions } from './snapshot.ts';

export type SnapshotOfHead = (repository: Repository, options: SnapshotOptions) => Promise<Snapshot>;

/**
 * Looks inside a submodule, adding what it finds to `outer`, and gives the commit that is checked out there.
 * An edit to its files is an oddity, since the outer tree cannot carry it.
 */
export async function inspectSubmodule(
  { root, path, recorded, expected }: { root: string; path: string; recorded: Entry; expected?: boolean },
  { outer, options, snapshotOfHead }: { outer: Snapshot; options: SnapshotOptions; snapshotOfHead: SnapshotOfHead },
): Promise<Entry> {
  if (!expected && listFolder(root, path)?.length === 0) return recorded;
  const repository = await openRepository(`${root}/${path}`).catch(() => undefined);
  if (!repository?.head) {
    outer.oddities.push({ kind: 'submodule_edit', path, ignored: false });
    return recorded;
  }
  const within = (inner: string): string => `${path}/${inner}`;
  const skipped = [...(options.skip ?? [])].filter((outside) => outside.startsWith(within('')));
  const inner = await snapshotOfHead(repository, {
    unlisted: (folder) => options.unlisted?.(within(folder)) ?? true,
    skip: new Set(skipped.map((outside) => outside.slice(path.length + 1))),
    store: false,
  });
  outer.ignored = outer.ignored.concat(inner.ignored.map(within));
  outer.untracked = outer.untracked.concat(inner.untracked.map(within));
  outer.oddities = outer.oddities.concat(
    inner.oddities.map((oddity) => ({ ...oddity, path: within(oddity.path) })),
    inner.changes.map((change) => ({ kind: 'submodule_edit', path: within(change.path), ignored: false })),
  );
  return { mode: Mode.submodule, oid: repository.head.id };
}
