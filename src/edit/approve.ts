import { userInfo } from 'node:os';
import { Exit, Failure, type Reason, usageError } from '../../base/outcome.ts';
import { readReceipt, writeReceipt } from '../../gate/receipt.ts';
import { restartJob } from '../job/open.ts';
import { superviseAs } from '../job/supervise.ts';
import { storeGit } from '../workspace/refs.ts';
import { receiptPathFor } from './attempt.ts';
import { requireOwnBranch } from './branch.ts';
import { type Candidate, lockedCandidate, resolveEdit } from './candidate.ts';
import { edit } from './kind.ts';
import { identityOf } from './land/commit.ts';
import { type EditResult, isApprovable } from './result.ts';
import { type Attempt, readEditState, writeEditState } from './state.ts';

export interface ApproveOptions {
  /** The attempt that the person has seen. If the job has gone on since, nothing is approved. */
  attempt?: number;
  /** A folder in the repository, if that has moved. */
  repo?: string;
}

/** Records a person's consent to what a job is held for, so that it passes. Nothing is run. */
export async function approveJob(name: string, { attempt: seen, repo }: ApproveOptions = {}): Promise<EditResult> {
  const opened = await restartJob(edit, resolveEdit(name), async ({ job, applied_at, landed_on }) => {
    const candidate = await lockedCandidate(job, { repo });
    if (seen !== undefined && seen !== candidate.attempt.attempt)
      throw usageError(
        'job_changed',
        `${job} has a newer attempt than ${seen}. Look at it with \`agy-gate approve ${job}\`.`,
      );
    requireApprovable(candidate);
    await requireOwnBranch(job, candidate.plan);
    if (candidate.attempt.verdict !== 'passed') await recordApproval(candidate);
    return { follow_up: undefined, resumed: true, applied_at, landed_on };
  });
  return (await superviseAs(edit, opened)).result as EditResult;
}

/** Work that has passed may be approved again, which changes nothing. */
export function requireApprovable({ job, attempt }: Candidate): void {
  const { verdict, exit, reasons } = attempt;
  const refuse = (why: string, code: Exit = exit): never => {
    throw new Failure(code, { code: 'not_approvable', message: `${job} cannot be approved: ${why}` }, reasons);
  };
  if (verdict === 'held' && !isApprovable(attempt))
    refuse(
      `it was held before anything was verified. Mend the cause, or answer it with \`agy-gate continue ${job} "TEXT"\`.`,
    );
  if (verdict !== 'held' && verdict !== 'passed')
    refuse(`it is not held but ${verdict}, and consent lifts only holds.`);
  if (readEditState(job).phase !== 'settled')
    refuse(`it has work under way. Finish that with \`agy-gate resume ${job}\`.`, Exit.inconclusive);
}

/** Release 0.1.0 did not list holds apart, and gave no other reason with them. */
export function holdsOf({ holds, reasons }: Pick<Attempt, 'holds' | 'reasons'>): Reason[] {
  return holds ?? reasons;
}

/** The caller has the job's lock. The held receipt stays, and a new one has the approval. */
export async function recordApproval({ job, plan, attempt }: Candidate): Promise<void> {
  const by = (await identityOf(storeGit(plan.origin.commonDir))) ?? userInfo().username;
  const at = new Date().toISOString();
  const approval = { by, at, holds: [...(attempt.approval?.holds ?? []), ...holdsOf(attempt)] };
  const passed = { verdict: 'passed' as const, exit: Exit.passed, reasons: [], holds: [], approval };
  const held = await readReceipt(attempt.receipt ?? '');
  // The receipt's own wording has been cleared of secrets.
  const consented = [...(held.approval?.holds ?? []), ...holdsOf(held)];
  const receipt = receiptPathFor(job, attempt.attempt);
  await writeReceipt(receipt, { ...held, ...passed, created_at: at, approval: { by, at, holds: consented } });
  const state = readEditState(job);
  writeEditState(job, {
    ...state,
    attempts: state.attempts.with(attempt.attempt - 1, { ...attempt, ...passed, receipt }),
    tip: attempt.attempt === state.attempts.length ? attempt.commit : state.tip,
  });
}
