import { diffTrees } from '../../base/git/objects.ts';
import { type Commit, openRepository, type Repository, requireRoot, resolveCommit } from '../../base/git/repository.ts';
import { Exit, type Outcome, PASSED, usageError } from '../../base/outcome.ts';
import { succeeded } from '../../base/process/shell.ts';
import { isDocument } from '../../gate/documents.ts';
import type { Findings } from '../../gate/judgement.ts';
import { type Receipt, readReceipt } from '../../gate/receipt.ts';
import { loadConfigAt } from '../config/load.ts';
import { discardAs } from '../job/discard.ts';
import { runAs, type Watcher } from '../job/supervise.ts';
import { DEFAULT_BRANCHES, mergeBase, requireCommit } from '../workspace/commits.ts';
import { branchOf, isAncestor } from '../workspace/refs.ts';
import { edit } from './kind.ts';
import { planTerms } from './plan.ts';
import type { EditRequest } from './request.ts';
import type { EditResult } from './result.ts';

export interface ReceiptRequest {
  file: string;
  repo?: string;
  /** Default: HEAD, or the job's own branch while HEAD has not moved past the base. */
  commit?: string;
  /** What the change is measured from. Default: where the commit left the default branch. */
  base?: string;
  /** Gates the commit afresh on these terms and the configuration's. Nothing is taken from the receipt. */
  rerun?: Omit<EditRequest, 'task' | 'repo' | 'base'>;
}

export interface ReceiptCheck extends Outcome, Partial<Findings> {
  commit: string;
  tree: string;
  rerun: boolean;
  verifiers: EditResult['attempts'][number]['verifiers'];
  notes: string[];
}

/** Checks that a commit is the tree that a receipt passed. */
export async function verifyReceipt(request: ReceiptRequest, watcher?: Watcher): Promise<ReceiptCheck> {
  const receipt = await readReceipt(request.file);
  const repository = await openRepository(requireRoot(request.repo));
  const commit = await requireCommit(repository, request.commit ?? (await defaultCommit(repository, receipt)));
  const found = { commit: commit.id, tree: commit.tree, rerun: false, verifiers: [], notes: [] };
  if (commit.tree !== receipt.tree) {
    const message = `Commit ${commit.id} is tree ${commit.tree}, but the receipt is for ${receipt.tree}. Name another with --commit.`;
    // The receipt's tree may not be in this clone.
    const differences = await diffTrees(repository.git, receipt.tree, commit.tree).catch(() => []);
    const paths = differences.map(({ path }) => ({ code: 'tree_mismatch', path, message: 'differs' }));
    return { exit: Exit.scope, reasons: [{ code: 'tree_mismatch', message }, ...paths], ...found };
  }
  if (!request.rerun) return { ...recordedOutcome(receipt), ...found };

  const base = await (request.base === undefined
    ? trustedBase(repository, commit, receipt)
    : requireCommit(repository, request.base));
  const isOwnBase = request.base !== undefined || base.id === receipt.base;
  const notes = isOwnBase
    ? []
    : ['The change was measured from where it left the default branch. Name another with --base.'];
  const config = await loadConfigAt(repository.git, base.tree);
  const plan = await planTerms({ ...request.rerun, task: `Recheck ${commit.id}` }, { repository, base, config });
  const result = await runAs(edit, { ...plan, supplied: commit.tree } as typeof plan, watcher);
  await discardAs(edit, result.job);
  const last = (result as Partial<EditResult>).attempts?.at(-1);
  const { tests, skipped_tests, new_tests, holds } = last ?? {};
  const rerun = {
    ...found,
    tests,
    skipped_tests,
    new_tests,
    holds,
    rerun: true,
    verifiers: last?.verifiers ?? [],
    notes: [...notes, ...result.notes],
  };
  if (result.exit !== Exit.passed || last?.tree === commit.tree)
    return { exit: result.exit, reasons: result.reasons, ...rerun };
  return {
    exit: Exit.scope,
    reasons: [{ code: 'tree_mismatch', message: 'The commit does not check out as its own tree.' }],
    ...rerun,
  };
}

/** A receipt that records anything short of a whole pass vouches for nothing. */
function recordedOutcome({ verdict, exit, reasons, policy, verifiers, changes, tests }: Receipt): Outcome {
  const isExcused = policy.known_failures && Boolean(tests?.already_failing.length);
  const whole =
    (verifiers.length > 0 || (changes.length > 0 && changes.every(({ path }) => isDocument(path)))) &&
    verifiers.length === policy.verify.length &&
    verifiers.every((run) => succeeded(run) || (isExcused && !run.timed_out)) &&
    !tests?.broken.length;
  if (verdict === 'passed' && exit === Exit.passed && reasons.length === 0 && whole) return PASSED;
  const known = Object.values(Exit).find((code) => code === exit && code !== Exit.passed);
  const message =
    verdict === 'passed'
      ? 'The receipt says passed, but its own evidence does not.'
      : `The receipt's verdict is ${verdict}.`;
  return { exit: known ?? Exit.inconclusive, reasons: [{ code: 'not_passed', message }, ...reasons] };
}

async function defaultCommit(repository: Repository, { job, base, tree }: Receipt): Promise<string> {
  const landed = job?.branch && ['heads', 'remotes/origin'].map((place) => `refs/${place}/${job.branch}`);
  for (const name of landed && repository.head?.tree !== tree ? landed : [])
    if (await resolveCommit(repository, name)) return name;
  const tip = job && (await resolveCommit(repository, `refs/heads/${branchOf(job.id)}`));
  if (!job || !tip || !(await isAncestor(repository, 'HEAD', base))) return 'HEAD';
  // The branch is no further than the base when the job did not pass, or began from uncommitted work.
  return (await isAncestor(repository, tip.id, base)) ? job.commit : tip.id;
}

/** A receipt that chose its own base could choose one in which the tests or the terms were already weak. */
async function trustedBase(repository: Repository, commit: Commit, { base }: Receipt): Promise<Commit> {
  const tips = await Promise.all(DEFAULT_BRANCHES.map((branch) => resolveCommit(repository, branch)));
  const fork = await mergeBase(
    repository,
    commit,
    tips.flatMap((tip) => tip?.id ?? []),
  );
  if (fork && fork.id !== commit.id) return fork;
  // The commit is on the default branch. A base further back than its parent may lack the tests that it deletes.
  const parent = fork && (await resolveCommit(repository, `${commit.id}^`));
  if (parent?.id === base) return parent;
  throw usageError(
    'unknown_base',
    `No default branch shows where ${commit.id.slice(0, 12)} began. Name that commit with --base.`,
  );
}
