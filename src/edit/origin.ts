import { existsSync } from 'node:fs';
import { findRoot, openRepository } from '../../base/git/repository.ts';
import { usageError } from '../../base/outcome.ts';
import { readPlan, updateRecord, writePlan } from '../job/store.ts';
import { isKept, storeGit } from '../workspace/refs.ts';
import { applied, applying } from './apply/journal.ts';
import type { EditPlan } from './plan.ts';

/** An edit's plan. If its repository has been moved or renamed, and `near` is in it, the plan says where it is now. */
export async function locatedPlan(job: string, near = '.'): Promise<EditPlan> {
  const plan = readPlan<EditPlan>(job);
  const root = findRoot(near);
  if (root === undefined || root === plan.origin.root) return plan;
  if (existsSync(plan.origin.root) && (await holdsJob(plan.origin.commonDir, job))) return plan;
  const commonDir = (await openRepository(root).catch(() => undefined))?.commonDir;
  if (commonDir === undefined || !(await holdsJob(commonDir, job))) return plan;
  return { ...plan, repo: root, origin: { ...plan.origin, root, commonDir } };
}

/** As `locatedPlan`, for a caller that has the job's lock, and remembers the new place. */
export async function followRepository(job: string, near?: string): Promise<EditPlan> {
  const [from, plan] = [readPlan<EditPlan>(job).origin.root, await locatedPlan(job, near)];
  const to = plan.origin.root;
  if (from === to) return plan;
  for (const journal of [applied, applying]) journal.move(job, from, to);
  updateRecord(job, { repo: to });
  writePlan(job, plan);
  return plan;
}

export function requireRepository(job: string, plan: EditPlan): EditPlan {
  if (existsSync(plan.origin.commonDir)) return plan;
  throw usageError(
    'repository_moved',
    `The repository of ${job} is no longer at ${plan.origin.root}. If it was moved or renamed, run this again from inside it.`,
  );
}

async function holdsJob(commonDir: string, job: string): Promise<boolean> {
  return existsSync(commonDir) && isKept(storeGit(commonDir), job, 'base');
}
