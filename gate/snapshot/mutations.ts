import { type Change, sameEntry } from '../../base/git/change.ts';
import { Failure } from '../../base/outcome.ts';
import type { Checkout } from './checkout.ts';
import type { Snapshot } from './snapshot.ts';

/** The paths that differ from `before`, apart from those that git ignores. */
export async function mutationsSince(
  before: Pick<Snapshot, 'changes' | 'oddities'>,
  checkout: Checkout,
  skip?: ReadonlySet<string>,
): Promise<string[]> {
  const earlier = new Map(before.changes.map((change) => [change.path, change]));
  let after: Snapshot;
  try {
    after = await checkout.snapshot({ keep: new Set(earlier.keys()), skip, store: false });
  } catch (error) {
    if (error instanceof Failure) return error.reasons.map(({ path }) => path ?? '.');
    throw error;
  }
  const later = new Set(after.changes.map(({ path }) => path));
  const differs = (change: Change): boolean =>
    !earlier.has(change.path) || !sameEntry(earlier.get(change.path)?.after, change.after);
  const knownOddities = new Set(before.oddities.map(({ path }) => path));
  const mutated = [
    ...after.changes.filter(differs),
    ...before.changes.filter(({ path }) => !later.has(path)),
    ...after.oddities.filter(({ path, ignored }) => !ignored && !knownOddities.has(path)),
  ];
  return [...new Set(mutated.map(({ path }) => path))].sort();
}
