import type { Change } from '../base/git/change.ts';
import { readObjects } from '../base/git/objects.ts';
import { Globs } from '../base/globs.ts';
import { usageError } from '../base/outcome.ts';
import { readEnvelope } from './envelope.ts';
import { checkIntegrity, type Integrity } from './integrity/index.ts';
import { declaredChanges, scopeViolations } from './scope.ts';
import type { Checkout } from './snapshot/checkout.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import type { Evidence } from './verdict.ts';

/** The caller's terms, fixed before the worker starts. */
export interface Policy {
  only: string[];
  allow: string[];
  protect: string[];
  unprotect: string[];
  expect_edits: boolean;
  verify: string[];
}

export interface Inspection {
  snapshot: Snapshot;
  /** The candidate: the snapshot's changes without those that `allow` keeps out. */
  changes: Change[];
  evidence: Evidence;
}

export interface InspectOptions {
  /** Paths at which the index or HEAD differs from the base. */
  staged?: Promise<string[]>;
  /** Untracked paths that were there before the worker. */
  skip?: ReadonlySet<string>;
  /** For a caller that removes undeclared ignored files before verifying, so that they do not count. */
  discardsIgnored?: boolean;
}

/** Throws a usage error for terms that could never be judged. */
export function validatePolicy({ only, allow, protect, unprotect, verify }: Policy): void {
  new Globs([...only, ...allow, ...protect, ...unprotect]);
  if (verify.some((command) => command.trim() === '')) throw usageError('empty_verifier', '--verify needs a command.');
}

/** Compares a worker's account with the disk. It runs nothing that the worker wrote. */
export async function inspect(
  checkout: Checkout,
  envelope: Uint8Array,
  policy: Policy,
  options: InspectOptions = {},
): Promise<Inspection> {
  const reading = readEnvelope(envelope);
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
    snapshot,
    changes: snapshot.changes.filter(({ path }) => declared.kinds.has(path) || !rules.allow.matches(path)),
    evidence: {
      reading,
      expectEdits: policy.expect_edits,
      commands: policy.verify,
      scope: scopeViolations(counted, staged, declared, rules),
    },
  };
}

/** Whether `changes` weaken the checks that are meant to judge them. */
export function inspectIntegrity(checkout: Checkout, changes: Change[], policy: Policy): Promise<Integrity> {
  return checkIntegrity({
    changes,
    base: checkout.tree,
    verify: policy.verify,
    protect: new Globs(policy.protect),
    unprotect: new Globs(policy.unprotect),
    read: (names) => readObjects(checkout.git, names),
  });
}
