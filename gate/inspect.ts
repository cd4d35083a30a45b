import type { Change } from '../base/git/change.ts';
import { Globs } from '../base/globs.ts';
import type { Reason } from '../base/outcome.ts';
import type { EnvelopeReading } from './envelope.ts';
import type { Policy } from './policy.ts';
import { declaredChanges, scopeViolations } from './scope.ts';
import type { Checkout } from './snapshot/checkout.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

export interface Inspection {
  reading: EnvelopeReading;
  snapshot: Snapshot;
  /** The candidate: the snapshot's changes without those that `allow` keeps out. */
  changes: Change[];
  scope: Reason[];
}

export interface InspectOptions {
  /** Paths at which the index or HEAD differs from the base. */
  staged?: Promise<string[]>;
  /** Untracked paths that were there before the worker. */
  skip?: ReadonlySet<string>;
  /** For a caller that removes undeclared ignored files before verifying, so that they do not count. */
  discardsIgnored?: boolean;
}

/** Compares a worker's account with the disk. It runs nothing that the worker wrote. */
export async function inspect(
  checkout: Checkout,
  reading: EnvelopeReading,
  policy: Policy,
  options: InspectOptions = {},
): Promise<Inspection> {
  const declared = declaredChanges(reading.envelope?.files_changed ?? [], checkout.root);
  const rules = { only: new Globs(policy.only), allow: new Globs(policy.allow) };
  const [snapshot, staged = []] = await Promise.all([
    checkout.snapshot({
      keep: new Set(declared.kinds.keys()),
      unlisted: (folder) => options.discardsIgnored || rules.allow.coversFolder(folder),
      skip: options.skip,
    }),
    options.staged,
  ]);
  const counted = options.discardsIgnored
    ? { ...snapshot, ignored: [], oddities: snapshot.oddities.filter(({ ignored }) => !ignored) }
    : snapshot;
  return {
    reading,
    snapshot,
    changes: snapshot.changes.filter(({ path }) => declared.kinds.has(path) || !rules.allow.matches(path)),
    scope: scopeViolations(counted, staged, declared, rules),
  };
}
