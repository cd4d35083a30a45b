import { randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, isWithin, removeTree } from '../../base/files.ts';
import { usageError } from '../../base/outcome.ts';
import { killFamily } from '../../base/process/family.ts';
import { requireSandbox } from '../../base/sandbox/probe.ts';
import { currentAgy } from '../agy/index.ts';
import { NO_USAGE } from '../agy/usage.ts';
import { Claim } from '../state/claim.ts';
import { realStateHome, stateFolder } from '../state/folders.ts';
import { isDiskFull, keepReserve, useReserveIfFull } from '../state/reserve.ts';
import { quietly, writeStored } from '../state/stored.ts';
import { removeSlot, slotsOf } from '../workspace/pool.ts';
import type { JobPlan } from './kind.ts';
import { loadKind } from './kinds.ts';
import { isUnfinished, type JobRecord } from './record.ts';
import { jobFile, jobFolder, readPlan, readRecord, resolveJob, updateRecord, writePlan } from './store.ts';

/** A job that this process holds. Give it to `supervise` or `detach`. */
export interface OpenJob {
  job: string;
  claim: Claim;
}

const FILLER = new Set(['a', 'an', 'and', 'the', 'for', 'of', 'in', 'on', 'to', 'with', 'please']);
const LONGEST_TITLE = 200;
const LONGEST_FOLLOW_UP_BYTES = 30_000;

/** Records a new job, once it is known that it can run here. */
export async function createJob(plan: JobPlan): Promise<OpenJob> {
  await requirePrerequisites(plan);
  const title = plan.title.trim().replace(/\s+/g, ' ').slice(0, LONGEST_TITLE);
  const job = reserveId(title || plan.kind);
  try {
    const opened = await claimJob(job);
    const now = new Date().toISOString();
    const record: JobRecord = {
      version: 1,
      job,
      kind: plan.kind,
      title,
      repo: plan.repo,
      folder: plan.folder,
      state: 'queued',
      created_at: now,
      started_at: now,
      usage: NO_USAGE,
      mark: randomUUID(),
    };
    writePlan(job, plan);
    writeStored(jobFile(job, 'job.json'), record);
    quietly(keepReserve);
    return opened;
  } catch (error) {
    removeTree(jobFolder(job));
    throw error;
  }
}

/** Opens an ended job again: to `continue` it with a follow-up, or without one to `resume` it. */
export async function reopenJob(name: string, followUp?: string): Promise<OpenJob> {
  const opened = await claimJob(resolveJob(name));
  const { job, claim } = opened;
  try {
    // What its commands left in the workspace may be what fills the disk.
    if (isDiskFull()) await freeWorkspace(job);
    const record = readRecord(job);
    await (followUp === undefined ? requireResumable(record) : requireContinuable(record, followUp));
    await (await loadKind(record.kind)).requireReopenable?.(job, readPlan(job));
    await requirePrerequisites(readPlan(job));
    killFamily({ mark: record.mark });
    for (const file of ['cancel', 'extension', 'progress.json'] as const) rmSync(jobFile(job, file), { force: true });
    const restart = {
      started_at: new Date().toISOString(),
      ended_at: undefined,
      applied_at: undefined,
      landed_on: undefined,
      resumed: followUp === undefined,
      exit: undefined,
    };
    updateRecord(job, { ...restart, state: 'queued', mark: randomUUID(), follow_up: followUp ?? record.follow_up });
    return opened;
  } catch (error) {
    claim.release();
    throw error;
  }
}

/** Takes a job for this process alone, or refuses if another has it. */
export async function claimJob(job: string): Promise<OpenJob> {
  useReserveIfFull();
  // A supervisor lets go just after it records the end, which `wait` may already have seen.
  for (let tries = 0; tries < 10; tries++) {
    const claim = Claim.take(jobFile(job, 'owner'));
    if (claim) return { job, claim };
    await sleep(20);
  }
  throw usageError(
    'job_running',
    `${job} is running. Use \`agy-gate wait ${job}\` or \`agy-gate cancel ${job}\` first.`,
  );
}

export async function whileHolding<T>(name: string, work: (job: string) => Promise<T>): Promise<T> {
  const { job, claim } = await claimJob(resolveJob(name));
  try {
    return await work(job);
  } finally {
    claim.release();
  }
}

/** For whoever holds a job: removes its workspace, if it can do without. */
export async function freeWorkspace(job: string): Promise<boolean> {
  const { kind, mark } = readRecord(job);
  killFamily({ mark });
  if (!(await (await loadKind(kind)).canSpareWorkspace?.(job))) return false;
  for (const slot of slotsOf(job)) removeSlot(slot);
  return true;
}

function requireResumable({ job, state }: JobRecord): void {
  if (isUnfinished(state)) return;
  throw usageError(
    'not_resumable',
    `${job} ran to its end (${state}). To ask for more: agy-gate continue ${job} "TEXT"`,
  );
}

async function requireContinuable({ job, kind }: JobRecord, followUp: string): Promise<void> {
  if (!(await loadKind(kind)).continues)
    throw usageError('not_continuable', `${job} is a ${kind}, which takes no follow-up.`);
  if (followUp.trim() === '' || Buffer.byteLength(followUp) > LONGEST_FOLLOW_UP_BYTES) {
    throw usageError('bad_follow_up', `A follow-up is 1 to ${LONGEST_FOLLOW_UP_BYTES} bytes of text.`);
  }
}

export async function requirePrerequisites(plan: JobPlan): Promise<void> {
  const { repo, worker } = plan;
  if (repo !== undefined && isWithin(repo, realStateHome())) {
    throw usageError(
      'state_in_repository',
      `The state folder ${realStateHome()} is inside the repository. Set AGY_GATE_HOME to a folder outside.`,
    );
  }
  const needsAgy = !('supplied' in plan);
  await Promise.all([needsAgy && currentAgy(), worker.sandbox && requireSandbox()]);
}

function reserveId(title: string): string {
  const words =
    title
      .normalize('NFKD')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const slug = words
    .filter((word) => !FILLER.has(word))
    .slice(0, 3)
    .join('-')
    .slice(0, 28)
    .replace(/-$/, '');
  stateFolder('jobs');
  for (;;) {
    const job = `${slug || 'job'}-${randomBytes(2).toString('hex')}`;
    try {
      mkdirSync(jobFolder(job), { mode: 0o700 });
      return job;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}
