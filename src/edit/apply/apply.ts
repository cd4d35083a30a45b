import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree, sha256 } from '../../../base/files.ts';
import { type ChangeKind, kindOf } from '../../../base/git/change.ts';
import { openRepository, type Repository, requireRoot, resolveCommit } from '../../../base/git/repository.ts';
import { Exit, Failure, type Outcome, PASSED, usageError } from '../../../base/outcome.ts';
import { Checkout } from '../../../gate/snapshot/checkout.ts';
import { statWithin } from '../../../gate/snapshot/disk.ts';
import { whileHolding } from '../../job/open.ts';
import { updateRecord } from '../../job/store.ts';
import { whileClaimed } from '../../state/claim.ts';
import { stateFolder } from '../../state/folders.ts';
import { quietly } from '../../state/stored.ts';
import { isAncestor } from '../../workspace/refs.ts';
import { type Candidate, candidateOf } from '../candidate.ts';
import { isApprovable } from '../result.ts';
import { type EditState, readEditState, writeEditState } from '../state.ts';
import { holdsAllOf, planMerge } from './merge.ts';
import { prepareFiles } from './prepare.ts';
import { swapIn } from './swap.ts';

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

/** Brings a job's change into the user's working files, all of it or none. Their index is not touched. */
export async function applyJob(name: string, options: ApplyOptions = {}): Promise<Applied> {
  const candidate = await candidateOf(name, options.attempt);
  const { plan, attempt } = candidate;
  return whileHolding(candidate.job, async (job) => {
    requireConsent(candidate, options);
    const state = readEditState(job);
    const root = options.repo === undefined ? plan.origin.root : requireRoot(options.repo);
    const repository = await openRepository(root);
    // By content rather than by path, so that a repository which has been moved is still the job's.
    if (!(await resolveCommit(repository, attempt.commit)))
      throw usageError('wrong_repository', `${job} belongs to ${plan.origin.root}.`);
    const checkout = Checkout.of(repository, plan.base.tree, { trusted: true, conventions: plan.origin.conventions });
    const lock = stateFolder('locks', `apply-${sha256(root).slice(0, 16)}`);
    const landed = await whileClaimed(lock, async () => {
      const earlier = await attemptTaken(checkout, repository, state, attempt.tree);
      return land(checkout, repository, candidate, earlier);
    }).finally(() => checkout.close());
    // The files are in place, so this has succeeded. Without the record, `gc` merely keeps the job.
    quietly(() => {
      writeEditState(job, { ...state, applied: { ...state.applied, [root]: attempt.tree } });
      if (attempt.attempt === state.attempts.length) updateRecord(job, { applied_at: new Date().toISOString() });
    });
    return { ...PASSED, job, repo: root, ...landed };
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

/** The tree of the attempt that a checkout took last: through `apply`, or since then by a merge, squash or pick. */
async function attemptTaken(
  checkout: Checkout,
  repository: Repository,
  { attempts, applied }: EditState,
  wanted: string,
): Promise<string | undefined> {
  const recorded = applied?.[checkout.root];
  let taken = recorded;
  for (const { verdict, commit, tree } of attempts.slice(attempts.findIndex(({ tree }) => tree === recorded) + 1)) {
    if (verdict !== 'passed' || tree === wanted) continue;
    const isMerged = recorded === undefined && (await isAncestor(repository, commit, 'HEAD'));
    if (isMerged || (await holdsAllOf(checkout, repository, tree, taken))) taken = tree;
  }
  return taken;
}

async function land(
  checkout: Checkout,
  repository: Repository,
  { job, plan, attempt }: Candidate,
  applied?: string,
): Promise<Pick<Applied, 'changes' | 'notes'>> {
  // Beside the files, because a rename is atomic only within one file system. It ignores itself.
  const scratch = join(checkout.root, '.agy-gate-apply');
  removeTree(scratch);
  try {
    mkdirSync(scratch);
    writeFileSync(join(scratch, '.gitignore'), '*\n');
    const startedAt = statWithin(scratch)('.gitignore')?.ctimeMs ?? 0;
    const { writes, conflicts, overridden } = await planMerge(checkout, repository, attempt.tree, applied, scratch);
    if (conflicts.length === 0) conflicts.push(...(await prepareFiles(checkout, writes, scratch)));
    const stat = statWithin(checkout.root);
    for (const { path } of writes) {
      if ((stat(path)?.ctimeMs ?? 0) > startedAt)
        conflicts.push({ code: 'conflict', path, message: 'was saved just now' });
    }
    if (conflicts.length > 0) {
      const message = `Nothing of ${job} was applied. Set your changes to these paths aside and try again, or commit them and merge with \`git cherry-pick ${plan.base.id.slice(0, 12)}..${attempt.commit.slice(0, 12)}\`.`;
      throw new Failure(Exit.internal, { code: 'apply_refused', message }, conflicts);
    }
    swapIn(checkout.root, writes, scratch);
    return {
      changes: writes.map((change) => ({ path: change.path, change: kindOf(change) })),
      notes: overridden.map((path) => `${path} keeps your version of lines that an earlier attempt changed.`),
    };
  } finally {
    removeTree(scratch);
  }
}
