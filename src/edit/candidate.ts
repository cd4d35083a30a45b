import { Globs } from '../../base/globs.ts';
import { usageError } from '../../base/outcome.ts';
import { whileHolding } from '../job/open.ts';
import { currentRecord } from '../job/status.ts';
import { readPlan, resolveJob } from '../job/store.ts';
import { storeGit } from '../workspace/refs.ts';
import { Workspace } from '../workspace/workspace.ts';
import { saveAttempt } from './attempt.ts';
import type { EditPlan } from './plan.ts';
import { readSetupRecord } from './setup.ts';
import { type Attempt, readEditState, writeEditState } from './state.ts';

const CUT_SHORT = new Set(['interrupted', 'failed', 'cancelled']);

export interface Candidate {
  job: string;
  plan: EditPlan;
  attempt: Attempt;
}

/** An edit job's latest attempt, or the one numbered. Edits that a crash left only in its worktree become one. */
export async function candidateOf(name: string, number?: number): Promise<Candidate> {
  const job = resolveJob(name);
  const { kind, state } = currentRecord(job);
  if (kind !== 'edit') throw usageError('not_an_edit', `${job} changes no files. See \`agy-gate result ${job}\`.`);
  const plan = readPlan<EditPlan>(job);
  if (CUT_SHORT.has(state) && readEditState(job).unsaved && Workspace.isKept(job, plan.origin)) {
    await whileHolding(job, () => salvage(job, plan));
  }
  const { attempts } = readEditState(job);
  const attempt = number === undefined ? attempts.at(-1) : attempts[number - 1];
  if (attempt) return { job, plan, attempt };
  throw usageError(
    'no_attempt',
    `${job} has no attempt${number === undefined ? ' yet' : ` ${number}`}. See \`agy-gate status ${job}\`.`,
  );
}

async function salvage(job: string, plan: EditPlan): Promise<void> {
  const state = readEditState(job);
  const workspace = new Workspace(job, plan);
  try {
    const checkout = workspace.reopen(plan.base.tree);
    const { changes } = await checkout.snapshot({ skip: new Set(readSetupRecord(workspace)?.spared) });
    const allowed = new Globs(plan.policy.allow);
    const kept = changes.filter(({ path }) => !allowed.matches(path));
    if ((await checkout.freeze(kept)) === state.attempts.at(-1)?.tree) return;
    state.attempts.push(await saveAttempt(job, plan, state, checkout, kept));
    writeEditState(job, state);
  } finally {
    workspace.close();
  }
}

/** The attempt as a patch that `git apply` takes, whatever the user's display settings. */
export async function patchOf({ plan, attempt }: Candidate, { stat = false } = {}): Promise<Buffer> {
  const format = stat ? ['--stat'] : ['--patch', '--binary', '--src-prefix=a/', '--dst-prefix=b/'];
  const args = [
    'diff-tree',
    '-r',
    '--find-renames',
    '--no-ext-diff',
    '--no-textconv',
    ...format,
    plan.base.tree,
    attempt.tree,
  ];
  return (await storeGit(plan.origin.commonDir).run(args)).stdout;
}
