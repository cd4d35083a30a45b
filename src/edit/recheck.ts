import { join } from 'node:path';
import { removeTree } from '../../base/files.ts';
import { usageError } from '../../base/outcome.ts';
import { parseRequest } from '../config/load.ts';
import type { OpenJob } from '../job/lock.ts';
import { requirePrerequisites, restartJob } from '../job/open.ts';
import { jobFolder, updateRecord, writePlan } from '../job/store.ts';
import { superviseAs, type Watcher } from '../job/supervise.ts';
import { requireOwnBranch } from './branch.ts';
import { type Candidate, lockedCandidate, resolveEdit } from './candidate.ts';
import { edit } from './kind.ts';
import { changeOnto } from './merge/onto.ts';
import { type RecheckRequest, RecheckRequestSchema } from './request.ts';
import type { EditResult } from './result.ts';
import { baseOf, type EditState, readEditState, writeEditState } from './state.ts';
import { amendedPlan } from './terms.ts';

/** Gates a job's work again, under new terms or on a new base, without the model. Later turns keep those terms. */
export async function recheckJob(name: string, request: RecheckRequest = {}, watcher?: Watcher): Promise<EditResult> {
  return (await superviseAs(edit, await openRecheck(name, request), watcher)).result as EditResult;
}

/** Give the result to `supervise` or `detach`. */
export function openRecheck(name: string, given: RecheckRequest = {}): Promise<OpenJob> {
  const request = parseRequest(RecheckRequestSchema, given);
  return restartJob(edit, resolveEdit(name), async ({ job }) => {
    const candidate = await lockedCandidate(job);
    const state = readEditState(job);
    requireWholeAnswer(candidate, state);
    await requireOwnBranch(job, candidate.plan);
    const plan = await amendedPlan(candidate.plan, request);
    await Promise.all([changeOnto(candidate, plan.base), requirePrerequisites(plan, { needsAgy: false })]);

    // In this order, a crash leaves a job that is interrupted, and never an old verdict beside new terms.
    updateRecord(job, { state: 'queued', follow_up: undefined });
    const isMoved = plan.base.id !== candidate.plan.base.id;
    const attempts = state.attempts.map((each) => (isMoved ? { ...each, base: baseOf(each, candidate.plan) } : each));
    writeEditState(job, { ...state, phase: 'rechecking', attempts, tip: undefined });
    if (request.holdout !== undefined) removeTree(join(jobFolder(job), 'holdout'));
    writePlan(job, plan);
    return { follow_up: undefined, resumed: true };
  });
}

function requireWholeAnswer({ job, plan, attempt }: Candidate, { phase, answer, follow_ups }: EditState): void {
  const isSupplied = plan.supplied !== undefined && follow_ups.length === 0;
  const isAnswered = answer?.tree === attempt.tree || attempt.account !== undefined || isSupplied;
  if (isAnswered && phase !== 'editing') return;
  throw usageError(
    'unfinished_work',
    `The worker of ${job} has not accounted for its latest edits. Let it finish first, with \`agy-gate resume ${job}\` or \`continue\`.`,
  );
}
