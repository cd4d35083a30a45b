import { sha256 } from '../base/files.ts';
import { type ChangeKind, kindOf } from '../base/git/change.ts';
import { type Commit, gitFoldersOf, openRepository, type Repository, resolveCommit } from '../base/git/repository.ts';
import { readUpTo } from '../base/json.ts';
import { type Outcome, usageError } from '../base/outcome.ts';
import type { CommandRun } from '../base/process/shell.ts';
import { requireSandbox } from '../base/sandbox/probe.ts';
import { ENVELOPE_LIMIT_BYTES } from './envelope.ts';
import { inspect, inspectIntegrity, type Policy, validatePolicy } from './inspect.ts';
import { Checkout } from './snapshot/checkout.ts';
import { readStaged, stagedSince } from './snapshot/staged.ts';
import { decide, needsVerifying, type Verdict, verdictOf } from './verdict.ts';
import { DEFAULT_VERIFY_TIMEOUT_MS, runVerifiers } from './verifiers.ts';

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
  expectEdits?: boolean;
  /** Confines the verifiers. Default false. */
  sandbox?: boolean;
  /** For each verifier. */
  verifyTimeoutMs?: number;
  signal?: AbortSignal;
  onVerifier?: (command: string) => void;
}

/** A verdict with what it was reached on. */
export interface Judgement extends Outcome {
  verdict: Verdict;
  base: string;
  tree: string;
  changes: { path: string; change: ChangeKind }[];
  /** Changes that the verifiers saw but `allow` keeps out of the tree. Git-ignored files are not listed. */
  kept_out?: string[];
  policy: Policy;
  envelope_sha256: string;
  sandbox: 'on' | 'off';
  verifiers: CommandRun[];
}

/** Judges any tool's work in any checkout, leaving its files, index and HEAD as they are. */
export async function check(request: CheckRequest): Promise<Judgement> {
  const { only = [], allow = [], protect = [], unprotect = [], expectEdits = false, verify } = request;
  const policy = { only, allow, protect, unprotect, expect_edits: expectEdits, verify };
  validatePolicy(policy);
  const [repository, envelope] = await Promise.all([
    openRepository(request.repo),
    typeof request.envelope === 'string'
      ? readUpTo(request.envelope, ENVELOPE_LIMIT_BYTES, 'envelope')
      : request.envelope,
    request.sandbox && requireSandbox(),
  ]);
  const base = await requireBase(repository, request.base);
  const checkout = Checkout.of(repository, base.tree, { trusted: false, listingsFor: () => new Map() });
  try {
    const staged = readStaged(repository, base.tree);
    const { snapshot, changes, evidence } = await inspect(checkout, envelope, policy, {
      staged: staged.then((found) => found.changes.map(({ path }) => path)),
    });
    const verifyCandidate = async (): Promise<void> => {
      const { root, gitDir, commonDir } = repository;
      // What `allow` keeps out of the tree is still there when the verifiers run.
      evidence.holds = (await inspectIntegrity(checkout, snapshot.changes, policy)).holds;
      evidence.verification = await runVerifiers(checkout, {
        commands: verify,
        before: snapshot,
        timeoutMs: request.verifyTimeoutMs ?? DEFAULT_VERIFY_TIMEOUT_MS,
        sandbox: request.sandbox
          ? {
              writable: [root],
              readable: [`${root}/.git`, gitDir, ...gitFoldersOf(commonDir)],
              network: false,
              lfsStore: `${commonDir}/lfs`,
            }
          : undefined,
        signal: request.signal,
        onStart: request.onVerifier,
      });
      if (await stagedSince(repository, base.tree, await staged)) evidence.verification.mutated.push('.git');
    };
    // The content is in git already, so the tree can be put together while the verifiers run.
    const verifying = needsVerifying(evidence) && verifyCandidate();
    const [tree] = await Promise.all([checkout.freeze(changes).finally(() => verifying), verifying]);
    const inTree = new Set(changes.map(({ path }) => path));
    const outcome = decide(evidence);
    return {
      ...outcome,
      verdict: verdictOf(outcome.exit),
      base: base.id,
      tree,
      changes: changes.map((change) => ({ path: change.path, change: kindOf(change) })),
      kept_out: snapshot.changes.flatMap(({ path }) => (inTree.has(path) ? [] : path)),
      policy,
      envelope_sha256: sha256(envelope),
      sandbox: request.sandbox ? 'on' : 'off',
      verifiers: evidence.verification?.runs ?? [],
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
