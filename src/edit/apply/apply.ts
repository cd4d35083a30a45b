import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, sha256 } from '../../../base/files.ts';
import { type ChangeKind, kindOf } from '../../../base/git/change.ts';
import { openRepository, requireRoot, resolveCommit } from '../../../base/git/repository.ts';
import { Exit, Failure, type Outcome, PASSED, type Reason, usageError } from '../../../base/outcome.ts';
import { Checkout } from '../../../gate/snapshot/checkout.ts';
import { updateRecord } from '../../job/store.ts';
import { whileClaimed } from '../../state/claim.ts';
import { stateFolder } from '../../state/folders.ts';
import { quietly } from '../../state/stored.ts';
import { type Candidate, withCandidate } from '../candidate.ts';
import { isApprovable } from '../result.ts';
import { readEditState } from '../state.ts';
import { type History, historyOf, overlaid } from './history.ts';
import { applied, applying } from './journal.ts';
import { IN_BOTH, type Merge, pathsOf, planMerge, type Target } from './merge.ts';
import { prepareFiles } from './prepare.ts';
import { fingerprints, SavedMeanwhile, Swap } from './swap.ts';

export interface ApplyOptions {
  /** Takes held work whose verifiers passed. */
  approve?: boolean;
  /** Takes work whatever its verdict. */
  unverified?: boolean;
  /** Default: the latest. */
  attempt?: number;
  /** Another checkout of the same repository. Default: the one that the job started from. */
  repo?: string;
}

export interface Applied extends Outcome {
  job: string;
  repo: string;
  changes: { path: string; change: ChangeKind }[];
  notes: string[];
}

/** How often the merge is worked out, while the user goes on saving. */
const ROUNDS = 3;

/** Brings a job's change into the user's working files, all of it or none. Their index is not touched. */
export function applyJob(name: string, options: ApplyOptions = {}): Promise<Applied> {
  return withCandidate(name, options, async (candidate) => {
    const { job, plan, attempt, base } = candidate;
    requireConsent(candidate, options);
    const root = options.repo === undefined ? plan.origin.root : requireRoot(options.repo);
    const repository = await openRepository(root);
    if (!(await resolveCommit(repository, attempt.commit)))
      throw usageError('wrong_repository', `${job} belongs to ${plan.origin.root}.`);
    const checkout = Checkout.of(repository, base.tree, { trusted: true, conventions: plan.origin.conventions });
    const lock = stateFolder('locks', `apply-${sha256(root).slice(0, 16)}`);
    const { writes, overridden } = await whileClaimed(lock, () => bringIn({ repository, checkout }, candidate)).finally(
      () => checkout.close(),
    );
    if (attempt.attempt === readEditState(job).attempts.length)
      quietly(() => updateRecord(job, { applied_at: new Date().toISOString() }));
    return {
      ...PASSED,
      job,
      repo: root,
      changes: writes.map((change) => ({ path: change.path, change: kindOf(change) })),
      notes: overridden.map(({ path }) => `${path} keeps your version of lines that the job brought earlier.`),
    };
  });
}

function requireConsent({ job, attempt }: Candidate, { approve, unverified }: ApplyOptions): void {
  if (attempt.verdict === 'passed' || unverified || (approve && isApprovable(attempt))) return;
  const flag = isApprovable(attempt) ? '--approve' : '--unverified';
  const passed = readEditState(job).attempts.findLast(({ verdict }) => verdict === 'passed');
  const earlier = passed ? ` For the work that did pass, add --attempt ${passed.attempt}.` : '';
  const message = `${job} did not pass (${attempt.verdict}). Read \`agy-gate diff ${job}\`; to take it anyway, add ${flag}.${earlier}`;
  throw new Failure(attempt.exit, { code: 'not_passed', message }, attempt.reasons);
}

async function bringIn(target: Target, candidate: Candidate): Promise<Merge> {
  for (let round = 1; ; round++) {
    try {
      const history = await historyOf(candidate.job, target, candidate.attempt.tree);
      const paths = await pathsOf(target, candidate.attempt.tree, history.files);
      const fingerprint = fingerprints(target.checkout.root);
      const read = new Map(paths.map(({ path }) => [path, fingerprint(path)]));
      const merge = await planMerge(target, paths, history.files);
      refuseOver([...merge.conflicts, ...(history.tree === candidate.attempt.tree ? lostLines(merge) : [])], candidate);
      await write(target, candidate, { history, merge, read });
      return merge;
    } catch (error) {
      if (!(error instanceof SavedMeanwhile)) throw error;
      if (round === ROUNDS)
        refuseOver([{ code: 'conflict', path: error.path, message: 'was saved just now' }], candidate);
    }
  }
}

/** To apply the same attempt again is to ask for its lines, so their absence must not pass for success. */
function lostLines({ overridden }: Merge): Reason[] {
  return overridden.flatMap(({ path, override }) =>
    override === 'replaced' ? { code: 'conflict', path, message: IN_BOTH } : [],
  );
}

interface Round {
  history: History;
  merge: Merge;
  read: ReadonlyMap<string, string | undefined>;
}

/** The journal says what each path will hold before any does, so that a crash leaves no doubt. */
async function write({ checkout }: Target, candidate: Candidate, { history, merge, read }: Round): Promise<void> {
  const [{ job, attempt }, { root }, { tree, files, cutShort }] = [candidate, checkout, history];
  // Beside the files, because a rename is atomic only within one file system. It ignores itself.
  const scratch = join(root, '.agy-gate-apply');
  const swap = new Swap(root, scratch, read);
  const held = new Map(merge.writes.map(({ path, before }) => [path, before]));
  const begun = merge.files.flatMap((file) => (held.has(file.path) ? { ...file, before: held.get(file.path) } : []));
  removeTree(scratch);
  try {
    if (begun.length > 0) {
      mkdirSync(scratch);
      writeFileSync(join(scratch, '.gitignore'), '*\n');
      const conflicts = await prepareFiles(checkout, merge.writes, scratch);
      swap.requireUnchanged(conflicts.flatMap(({ path }) => path ?? []));
      refuseOver(conflicts, candidate);
      if (files.length > 0) applied.write(job, root, { tree, files });
      applying.write(job, root, overlaid(cutShort ?? [], begun));
      swap.run(merge.writes);
    }
  } catch (error) {
    if (!swap.hasLeftTraces) quietly(() => applying.write(job, root, cutShort));
    throw error;
  } finally {
    removeTree(scratch);
  }
  // The files are in place, so this has succeeded. Without these, the next `apply` finds that out again.
  quietly(() => {
    applied.write(job, root, { tree: attempt.tree, files: merge.files });
    applying.write(job, root, undefined);
  });
}

function refuseOver(conflicts: Reason[], { job, base, attempt }: Candidate): void {
  if (conflicts.length === 0) return;
  const message = `Nothing of ${job} was applied. Set your changes to these paths aside and try again, or commit them and merge with \`git cherry-pick ${base.id.slice(0, 12)}..${attempt.commit.slice(0, 12)}\`.`;
  throw new Failure(Exit.internal, { code: 'apply_refused', message }, conflicts);
}
