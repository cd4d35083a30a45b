import type { Commit } from '../../base/git/repository.ts';
import { Globs } from '../../base/globs.ts';
import { Failure, usageError } from '../../base/outcome.ts';
import { killFamily } from '../../base/process/family.ts';
import { sparedIn } from '../environment/layers.ts';
import { withJobLocked } from '../job/lock.ts';
import { isActive, isUnfinished } from '../job/record.ts';
import { currentRecord } from '../job/status.ts';
import { readPlan, readRecord, resolveJob } from '../job/store.ts';
import { storeGit } from '../workspace/refs.ts';
import { Workspace } from '../workspace/workspace.ts';
import { saveAttempt } from './attempt.ts';
import { keysWritten } from './keys.ts';
import { followRepository, locatedPlan, requireRepository } from './origin.ts';
import type { EditPlan } from './plan.ts';
import { isApprovable } from './result.ts';
import { type Attempt, baseOf, readEditState, writeEditState } from './state.ts';

export interface Candidate {
  job: string;
  plan: EditPlan;
  attempt: Attempt;
  /** What the attempt is a change of. */
  base: Commit;
}

/** An edit job's latest attempt, or the one numbered. */
export async function candidateOf(name: string, number?: number): Promise<Candidate> {
  const job = resolveEdit(name);
  return attemptOf(job, requireRepository(job, await locatedPlan(job)), number);
}

export interface Choice {
  /** Default: the latest. */
  attempt?: number;
  /** A folder in the repository, which may have moved there. Default: the current one. */
  repo?: string;
}

/** Locks an edit job for as long as `work` acts on one of its attempts. */
export function withCandidate<T>(name: string, choice: Choice, work: (candidate: Candidate) => Promise<T>): Promise<T> {
  return withJobLocked(resolveEdit(name), async (job) => work(await lockedCandidate(job, choice)));
}

/** As `candidateOf`, under the job's lock. Edits that a crash left only in its worktree become an attempt. */
export async function lockedCandidate(job: string, { attempt, repo }: Choice = {}): Promise<Candidate> {
  const plan = requireRepository(job, await followRepository(job, repo));
  if (hasStrandedEdits(job, plan)) await salvage(job, plan);
  return attemptOf(job, plan, attempt);
}

/** Why an attempt cannot be taken, and what would let it be. */
export function notPassed({ job, attempt }: Candidate, otherwise = ''): Failure {
  const passed = readEditState(job).attempts.findLast(({ verdict }) => verdict === 'passed');
  const message = [
    `${job} did not pass (${attempt.verdict}). Read \`agy-gate diff ${job}\`.`,
    isApprovable(attempt) ? `To consent to its holds: \`agy-gate approve ${job}\`.` : otherwise,
    passed && `For the work that did pass, add --attempt ${passed.attempt}.`,
  ];
  return new Failure(attempt.exit, { code: 'not_passed', message: message.filter(Boolean).join(' ') }, attempt.reasons);
}

/** Makes an attempt of the edits that a crash left only in a job's worktree. */
export async function rescueEdits(name: string): Promise<void> {
  const job = resolveEdit(name);
  if (!isActive(currentRecord(job).state) && hasStrandedEdits(job, readPlan(job)))
    await withCandidate(job, {}, async () => {});
}

export function resolveEdit(name: string): string {
  const job = resolveJob(name);
  if (readRecord(job).kind === 'edit') return job;
  throw usageError('not_an_edit', `${job} changes no files. See \`agy-gate result ${job}\`.`);
}

function attemptOf(job: string, plan: EditPlan, number?: number): Candidate {
  const { attempts } = readEditState(job);
  const attempt = number === undefined ? attempts.at(-1) : attempts[number - 1];
  if (attempt) return { job, plan, attempt, base: baseOf(attempt, plan) };
  throw usageError(
    'no_attempt',
    `${job} has no attempt${number === undefined ? ' yet' : ` ${number}`}. See \`agy-gate status ${job}\`.`,
  );
}

function hasStrandedEdits(job: string, { origin }: EditPlan): boolean {
  return isUnfinished(readRecord(job).state) && readEditState(job).phase === 'editing' && Workspace.isKept(job, origin);
}

async function salvage(job: string, plan: EditPlan): Promise<void> {
  killFamily({ mark: readRecord(job).mark });
  const state = readEditState(job);
  const workspace = new Workspace(job, plan);
  try {
    const checkout = workspace.reopen(plan.base.tree);
    const { changes } = await checkout.snapshot({ skip: sparedIn(workspace) });
    const allowed = new Globs(plan.policy.allow);
    const kept = changes.filter(({ path }) => !allowed.matches(path));
    if ((await checkout.freeze(kept)) === state.attempts.at(-1)?.tree) return;
    const scope = await keysWritten(checkout, kept);
    state.attempts.push(await saveAttempt(job, plan, state.attempts, checkout, { changes: kept, scope }));
    writeEditState(job, state);
  } finally {
    workspace.close();
  }
}

export interface PatchOptions {
  stat?: boolean;
  path?: string;
  /** Just this much of it, for reading: binary and very large files are only named. */
  firstBytes?: number;
}

/** To compare lines, git needs many times a file's size in memory. */
const LARGE_AS_BINARY = ['-c', 'core.bigFileThreshold=4m'];

/** The attempt as a patch that `git apply` takes, whatever the user's display settings. */
export async function patchOf(
  { plan, attempt, base }: Candidate,
  { stat, path, firstBytes }: PatchOptions = {},
): Promise<Buffer> {
  const isWhole = !stat && firstBytes === undefined;
  const format = stat
    ? ['--stat']
    : ['--patch', ...(isWhole ? ['--binary'] : []), '--src-prefix=a/', '--dst-prefix=b/'];
  const args = [
    ...(isWhole ? [] : LARGE_AS_BINARY),
    '--literal-pathspecs',
    'diff-tree',
    '-r',
    '--find-renames',
    '--no-ext-diff',
    '--no-textconv',
    ...format,
    base.tree,
    attempt.tree,
    ...(path === undefined ? [] : ['--', path]),
  ];
  return (await storeGit(plan.origin.commonDir).run(args, { firstBytes })).stdout;
}
