import { join } from 'node:path';
import * as z from 'zod';
import { sha256 } from '../../base/files.ts';
import type { Commit } from '../../base/git/repository.ts';
import { candidateOf } from '../edit/candidate.ts';
import { isActive, isUnfinished } from '../job/record.ts';
import { currentRecord } from '../job/status.ts';
import { stateFolder } from '../state/folders.ts';
import { readCached, writeStored } from '../state/stored.ts';
import { branchOf, readRef, storeGit, withoutUncommitted } from '../workspace/refs.ts';
import type { Lane } from './lane.ts';
import { isEdit } from './plan.ts';

// A lane's latest job is filed under a digest of its terms, so any change to them, or to the base, finds nothing.

export const LaneEntrySchema = z.object({ version: z.literal(1), job: z.string().regex(/^[a-z0-9-]+$/) });

function entryFile({ id, plan }: Lane): string {
  const { concurrency: _seats, pool_size: _pool, notes: _notes, ...worker } = plan.worker;
  // Uncommitted work gets a new commit each time that it is captured, but the same tree.
  const terms = { ...plan, worker, base: isEdit(plan) ? plan.base.tree : undefined };
  // A review names a folder of `objects` that is new each time.
  const text = JSON.stringify([id, terms], (key, value: unknown) => (key === 'objects' ? undefined : value));
  return join(stateFolder('lanes'), `${sha256(text)}.json`);
}

export function rememberJob(lane: Lane, job: string): void {
  writeStored(entryFile(lane), { version: 1, job }, { durable: false });
}

/** The job that an earlier run left for these very terms, if there is more to do with it than start again. */
export async function earlierJob(lane: Lane): Promise<{ job: string; action: 'skip' | 'wait' | 'resume' } | undefined> {
  const { job } = readCached(entryFile(lane), LaneEntrySchema) ?? {};
  if (job === undefined) return undefined;
  try {
    const { state } = currentRecord(job);
    if (state === 'passed')
      return !isEdit(lane.plan) || (await isIntact(job, lane.plan.base)) ? { job, action: 'skip' } : undefined;
    if (isActive(state)) return { job, action: 'wait' };
    return isUnfinished(state) ? { job, action: 'resume' } : undefined;
  } catch {
    // It was discarded, or its repository was replaced.
    return undefined;
  }
}

/** Whether its branch is as it left it, and no recheck has moved it to another base. */
async function isIntact(job: string, wanted: Commit): Promise<boolean> {
  const { plan, attempt, base } = await candidateOf(job);
  if (base.tree !== wanted.tree) return false;
  const git = storeGit(plan.origin.commonDir);
  return (await readRef(git, `refs/heads/${branchOf(job)}`)) === (await withoutUncommitted(git, attempt.commit));
}
