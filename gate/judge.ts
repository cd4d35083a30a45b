import type { Change } from '../base/git/change.ts';
import { readObjects } from '../base/git/objects.ts';
import { Globs } from '../base/globs.ts';
import type { Reason } from '../base/outcome.ts';
import { isDocument } from './documents.ts';
import type { EnvelopeReading } from './envelope.ts';
import type { Evidence, Proved } from './evidence.ts';
import { checkIntegrity, type Integrity } from './integrity/index.ts';
import { codeNaming } from './integrity/naming.ts';
import { knownFailures } from './tests/failures.ts';
import type { History } from './tests/flaky.ts';
import type { NamedTest } from './tests/identity.ts';
import { type Matter, Trial } from './trial.ts';
import { isRejected, needsVerifying } from './verdict.ts';
import { isMeasured, type Verification } from './verification.ts';

/** A candidate, the caller's terms, and the means to run it. */
export interface Case extends Matter {
  reading: EnvelopeReading;
  scope: Reason[];
  /** Changes that the verifiers see although they are no part of the tree. */
  keptOut?: Change[];
  /** Absent where the runner can run nothing but the candidate as it stands. */
  further?: Further;
}

/** What takes other trees than the candidate. */
export interface Further {
  baseline(): Promise<Verification>;
  /** Asked for once the base has run. */
  history(): History;
  /** Tests that a part of this work has fixed, so that their old failure is no excuse. */
  mended?: NamedTest[];
  prove: string[];
  /** Globs of the new dependencies that need no consent. */
  allowedDependencies: string[];
  /** The folder of the tests that the worker never sees. */
  holdout?: string;
  /** In place of the default time for probes. 0 switches them off. */
  probeTimeMs?: number;
  /** Whether the worker gets another turn if this attempt is rejected. */
  canRepair?: boolean;
}

/** The one judge. It gathers evidence, the cheapest first, for as long as the verdict is open. `decide` rules on it. */
export async function judge(matter: Case): Promise<Evidence> {
  const { policy, reading, scope, changes, further } = matter;
  const changed = changes.map(({ path }) => path);
  const scopeOnly = further !== undefined && policy.verify.length === 0 && changed.every(isDocument);
  const inspected: Evidence = { policy, reading, changed, scope, scopeOnly, excused: [], failedBefore: [] };
  if (!needsVerifying(inspected)) return inspected;

  const trial = new Trial(matter);
  const [integrity, dependencies] = await Promise.all([
    readIntegrity(trial, matter.keptOut),
    further && readDependencies(trial, further),
  ]);
  const read = { ...inspected, integrity, dependencies };
  if (scopeOnly || isRejected(read)) return read;
  // A search of a large tree takes seconds, so it goes on while the verifiers run.
  const search = further && import('./proofs/outlying.ts').then(({ outlyingChecks }) => outlyingChecks(trial));
  search?.catch(() => {}); // It is awaited once they have ended.
  const verified = { ...(await verifyCandidate(trial, read, further)), outlying: await search };
  const wasRun = verified.verification?.faults.length === 0;
  return !further || !wasRun || isRejected(verified) ? verified : prove(trial, verified, further);
}

export function readIntegrity(
  { git, base, changes, policy }: Pick<Trial, 'git' | 'base' | 'changes' | 'policy'>,
  keptOut: Change[] = [],
): Promise<Integrity> {
  return checkIntegrity({
    changes: [...changes, ...keptOut],
    base,
    verify: policy.verify,
    protect: new Globs(policy.protect),
    unprotect: new Globs(policy.unprotect),
    read: (names) => readObjects(git, names),
    naming: codeNaming(git, base),
  });
}

async function readDependencies(
  { git, base, tree, changes }: Trial,
  further: Further,
): Promise<Evidence['dependencies']> {
  const { inspectDependencies } = await import('./dependencies/index.ts');
  return inspectDependencies({ git, base, tree, changes, allowed: further.allowedDependencies });
}

async function verifyCandidate(trial: Trial, evidence: Evidence, further?: Further): Promise<Evidence> {
  const baseline = await further?.baseline();
  const isKnown = knownFailures((trial.policy.known_failures && baseline?.runs) || [], further?.mended);
  const verification = await trial.run(trial.tree, 'verifying', { goesOn: isKnown });
  const excused = verification.runs.flatMap((run, at) => (isKnown(run) ? at : []));
  const runs = { candidate: verification, base: baseline, renames: evidence.integrity?.renames ?? [] };
  const tests = isMeasured(verification.runs)
    ? await (await import('./tests/evidence.ts')).readTests(trial, runs)
    : undefined;
  const failedBefore = further?.history().onThisTree.commands ?? [];
  return { ...evidence, baseline, verification, excused, failedBefore, tests };
}

async function prove(trial: Trial, verified: Evidence, further: Further): Promise<Evidence> {
  const { tests, verification } = verified;
  const { tryTests } = await import('./tests/evidence.ts');
  // These runs are of the candidate's own tests, which gain nothing by what they left in a compiler's cache.
  const warm = new Trial({
    ...trial,
    runner: { stage: (tree, purpose, options) => trial.runner.stage(tree, purpose, { ...options, warm: true }) },
  });
  let evidence: Evidence = {
    ...verified,
    tests: tests && verification && (await tryTests(warm, tests, verification, further.history())),
  };
  for (const proof of await proofsFor(further)) {
    evidence = { ...evidence, proofs: [...(evidence.proofs ?? []), await proof(trial, evidence)] };
    if (isRejected(evidence)) return evidence;
  }
  return probe(trial, evidence, further);
}

/** Scratch files are found here too, so that one repair can deal with both. */
async function probe(
  trial: Trial,
  evidence: Evidence,
  { prove: asked, probeTimeMs, canRepair }: Further,
): Promise<Evidence> {
  const { tests, integrity, verification } = evidence;
  const [{ findScratchFiles }, { gatherProbes }] = await Promise.all([
    import('./scratch/find.ts'),
    import('./probes/gather.ts'),
  ]);
  const mustBeTested = asked.includes('tested');
  const scratch = await findScratchFiles(trial, tests?.results);
  const request = {
    runs: verification?.runs ?? [],
    tests,
    integrity,
    outdated: evidence.proofs?.flatMap(({ outdated = [] }) => outdated) ?? [],
    scratch,
    strict: mustBeTested,
    timeMs: probeTimeMs,
  };
  return { ...evidence, scratch, probes: await gatherProbes(trial, request), mustBeTested, canRepair };
}

type Proof = (trial: Trial, evidence: Evidence) => Promise<Proved>;

async function proofsFor({ prove: asked, holdout }: Further): Promise<Proof[]> {
  const proofs = await import('./proofs/index.ts');
  const passHoldout: Proof = (trial, evidence) => proofs.passHoldout(trial, evidence, holdout ?? '');
  return [
    ...(asked.includes('fix') ? [proofs.proveFix] : []),
    ...(asked.includes('seen') ? [proofs.proveSeen] : []),
    ...(holdout === undefined ? [] : [passHoldout]),
    proofs.passOldChecks,
    proofs.keepAssertionsLive,
  ];
}
