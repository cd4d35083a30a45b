import { sha256 } from '../base/files.ts';
import { type Commit, openRepository, type Repository, resolveCommit } from '../base/git/repository.ts';
import { readUpTo } from '../base/json.ts';
import { usageError } from '../base/outcome.ts';
import { requireSandbox } from '../base/sandbox/probe.ts';
import type { Judgement } from './judgement.ts';
import type { Policy } from './policy.ts';
import { Checkout } from './snapshot/checkout.ts';
import { linkViolations } from './snapshot/git-link.ts';
import { readStaged } from './snapshot/staged.ts';

export interface CheckRequest {
  /** The root of the checkout that holds the work. */
  repo: string;
  /** The full id of the commit that the work started from. */
  base: string;
  /** The envelope's path, or its bytes. */
  envelope: string | Uint8Array;
  verify: string[];
  only?: string[];
  allow?: string[];
  protect?: string[];
  unprotect?: string[];
  /** Globs of the JUnit XML that the verifiers write. */
  results?: string[];
  expectEdits?: boolean;
  /** Confines the verifiers. Default false. */
  sandbox?: boolean;
  /** For each verifier. */
  verifyTimeoutMs?: number;
  signal?: AbortSignal;
  onVerifier?: (command: string) => void;
}

/** Judges any tool's work in any checkout, leaving its files, index and HEAD as they are. */
export async function check(request: CheckRequest): Promise<Judgement> {
  const { only = [], allow = [], protect = [], unprotect = [], expectEdits = false, verify, results } = request;
  const policy: Policy = { only, allow, protect, unprotect, expect_edits: expectEdits, verify, results };
  // Code loads while git runs, here and below.
  const [repository, { ENVELOPE_LIMIT_BYTES, readEnvelope }, { inspect }, { validatePolicy }] = await Promise.all([
    openRepository(request.repo),
    import('./envelope.ts'),
    import('./inspect.ts'),
    import('./policy.ts'),
    request.sandbox && requireSandbox(),
  ]);
  validatePolicy(policy);
  const given = request.envelope;
  const envelope = typeof given === 'string' ? await readUpTo(given, ENVELOPE_LIMIT_BYTES, 'envelope') : given;
  const base = await requireBase(repository, request.base);
  const checkout = Checkout.of(repository, base.tree, {
    trusted: false,
    forgeable: true,
    listingsFor: () => new Map(),
  });
  try {
    const staged = readStaged(repository, base.tree);
    const inspection = await inspect(checkout, readEnvelope(envelope), policy, {
      staged: staged.then((found) => found.changes.map(({ path }) => path)),
    });
    const { snapshot, changes } = inspection;
    const inTree = new Set(changes);
    const keptOut = snapshot.changes.filter((change) => !inTree.has(change));
    const [tree, { judge }, { listed, rule }, { standingRunner }] = await Promise.all([
      checkout.freeze(changes),
      import('./judge.ts'),
      import('./judgement.ts'),
      import('./standing.ts'),
      import('./integrity/judge.ts'),
    ]);
    const runner = standingRunner({ ...request, repository, checkout, snapshot, staged: await staged });
    const scope = [...linkViolations(repository), ...inspection.scope];
    const evidence = await judge({
      ...inspection,
      scope,
      git: checkout.git,
      base: base.tree,
      tree,
      keptOut,
      policy,
      runner,
    });
    return {
      ...rule(evidence),
      base: base.id,
      tree,
      changes: listed(changes),
      kept_out: keptOut.map(({ path }) => path),
      policy,
      envelope_sha256: sha256(envelope),
      sandbox: request.sandbox ? 'on' : 'off',
    };
  } finally {
    checkout.close();
  }
}

async function requireBase(repository: Repository, id: string): Promise<Commit> {
  if (!/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id)) {
    const fix = 'Record `git rev-parse HEAD` before the work starts, and pass that';
    throw usageError('mutable_base', `--base must be a full commit id, because a worker can move a name. ${fix}.`);
  }
  const commit = await resolveCommit(repository, id);
  if (commit?.id !== id) throw usageError('unknown_base', `${repository.root} has no commit ${id}.`);
  return commit;
}
