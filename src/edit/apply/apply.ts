import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, sha256 } from '../../../base/files.ts';
import type { ChangeKind } from '../../../base/git/change.ts';
import { openRepository, requireRoot, resolveCommit } from '../../../base/git/repository.ts';
import { Exit, Failure, type Outcome, PASSED, type Reason, usageError } from '../../../base/outcome.ts';
import { listed } from '../../../gate/judgement.ts';
import { Checkout } from '../../../gate/snapshot/checkout.ts';
import { readRecord, updateRecord } from '../../job/store.ts';
import { stateFolder } from '../../state/folders.ts';
import { whileLocked } from '../../state/lock.ts';
import { quietly } from '../../state/stored.ts';
import { approveJob, recordApproval } from '../approve.ts';
import { type Candidate, notPassed, withCandidate } from '../candidate.ts';
import { isApprovable } from '../result.ts';
import type { SideWatcher } from '../side-job.ts';
import { readEditState } from '../state.ts';
import { MergeGate } from './gate.ts';
import { type History, historyOf, overlaid } from './history.ts';
import { applied, applying } from './journal.ts';
import { IN_BOTH, type Merge, pathsOf, planMerge, type Target } from './merge.ts';
import { prepareFiles } from './prepare.ts';
import { fingerprints, SavedMeanwhile, Swap } from './swap.ts';

export interface ApplyOptions {
  /** Takes held work whose verifiers passed, and records the approval. */
  approve?: boolean;
  /** Takes work whatever its verdict. */
  unverified?: boolean;
  /** Whether to gate the merge first, if the user's files have moved on. Default true. */
  recheck?: boolean;
  /** Default: the latest. */
  attempt?: number;
  /** Another checkout of the same repository. Default: the one that the job started from. */
  repo?: string;
}

export interface Applied extends Outcome {
  job: string;
  repo: string;
  changes: { path: string; change: ChangeKind }[];
  /** Whether the files had moved on, so that the merge was gated. */
  rechecked: boolean;
  notes: string[];
}

/** How often the merge is worked out, while the user goes on saving. */
const ROUNDS = 3;

/** Brings a job's change into the user's working files, all of it or none. Their index is not touched. */
export async function applyJob(name: string, options: ApplyOptions = {}, watcher: SideWatcher = {}): Promise<Applied> {
  const result = await withCandidate(name, options, (candidate) => applyCandidate(candidate, options, watcher));
  // The approval is on record by now. This brings the job's own report in line with it.
  if (options.approve && readRecord(result.job).state === 'held') await approveJob(result.job).catch(() => {});
  return result;
}

async function applyCandidate(candidate: Candidate, options: ApplyOptions, watcher: SideWatcher): Promise<Applied> {
  const { job, plan, attempt, base } = candidate;
  const approves = options.approve && isApprovable(attempt);
  if (attempt.verdict !== 'passed' && !approves && !options.unverified)
    throw notPassed(candidate, 'To take it anyway, add --unverified.');
  const root = options.repo === undefined ? plan.origin.root : requireRoot(options.repo);
  const repository = await openRepository(root);
  if (!(await resolveCommit(repository, attempt.commit)))
    throw usageError('wrong_repository', `${job} belongs to ${plan.origin.root}.`);
  const checkout = Checkout.of(repository, base.tree, { trusted: true, conventions: plan.origin.conventions });
  const target = { repository, checkout };
  const gate = options.recheck === false || options.unverified ? undefined : new MergeGate(target, candidate, watcher);
  const lock = stateFolder('locks', `apply-${sha256(root).slice(0, 16)}`);
  const { writes, overridden } = await whileLocked(
    lock,
    () => bringIn(target, candidate, gate),
    watcher.signal,
  ).finally(() => checkout.close());
  if (approves) await recordApproval(candidate);
  if (attempt.attempt === readEditState(job).attempts.length)
    quietly(() => updateRecord(job, { applied_at: new Date().toISOString() }));
  const kept = overridden.map(({ path }) => `${path} keeps your version of lines that the job brought earlier.`);
  const notes = [...kept, ...(gate?.notes ?? [])];
  return { ...PASSED, job, repo: root, changes: listed(writes), rechecked: gate?.hasRun ?? false, notes };
}

async function bringIn(target: Target, candidate: Candidate, gate?: MergeGate): Promise<Merge> {
  const { job, attempt } = candidate;
  for (let round = 1; ; round++) {
    try {
      const history = await historyOf(job, target, attempt.tree);
      const paths = await pathsOf(target, attempt.tree, history.files);
      const fingerprint = fingerprints(target.checkout.root);
      const read = new Map(paths.map(({ path }) => [path, fingerprint(path)]));
      const merge = await planMerge(target, paths, history.files);
      refuseOver([...merge.conflicts, ...(history.tree === attempt.tree ? lostLines(merge) : [])], candidate);
      await gate?.require(merge, history);
      await write(target, candidate, { history, merge, read });
      return merge;
    } catch (error) {
      if (!(error instanceof SavedMeanwhile)) throw error;
      if (round < ROUNDS) continue;
      const message = `${job} was not applied, because your files keep changing. Try again when they are at rest, or with --no-recheck.`;
      throw new Failure(Exit.internal, { code: 'apply_refused', message }, [
        { code: 'conflict', path: error.path, message: 'was saved just now' },
      ]);
    }
  }
}

/** The files in which the user has replaced the job's lines. Applying that attempt again is then a conflict. */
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
  // The files are in place, so `apply` has succeeded. If these records are lost, the next one works them out again.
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
