import { randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { hasCode, isWithin, removeTree } from '../../base/files.ts';
import { usageError } from '../../base/outcome.ts';
import { killFamily } from '../../base/process/family.ts';
import { requireSandbox } from '../../base/sandbox/probe.ts';
import { currentAgy } from '../agy/index.ts';
import { NO_USAGE } from '../agy/usage.ts';
import { realStateHome, stateFolder } from '../state/folders.ts';
import { isDiskFull, keepReserve } from '../state/reserve.ts';
import { quietly, writeStored } from '../state/stored.ts';
import type { JobKind } from './kind.ts';
import { freeWorkspace, isSpare } from './leases.ts';
import { lockJob, type OpenJob } from './lock.ts';
import type { JobPlan } from './plan.ts';
import { isUnfinished, type JobRecord } from './record.ts';
import { jobFile, jobFolder, readPlan, readRecord, resolveJob, updateRecord, writePlan } from './store.ts';

const FILLER = new Set(['a', 'an', 'and', 'the', 'for', 'of', 'in', 'on', 'to', 'with', 'please']);
const LONGEST_TITLE = 200;
const LONGEST_FOLLOW_UP_BYTES = 30_000;

/** Records a new job, once it is known that it can run here. */
export async function createJob(plan: JobPlan): Promise<OpenJob> {
  await requirePrerequisites(plan);
  const title = plan.title.trim().replace(/\s+/g, ' ').slice(0, LONGEST_TITLE);
  const job = reserveId(title || plan.kind);
  try {
    const opened = await lockJob(job);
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

/** Queues an ended job again, with a follow-up or to carry on where it stopped. */
export function reopenAs(kind: JobKind, name: string, followUp?: string): Promise<OpenJob> {
  return restartJob(kind, name, async (record) => {
    const { job } = record;
    if (followUp === undefined) requireResumable(record);
    else requireContinuable(kind, record, followUp);
    await kind.reopen?.(job, followUp);
    const [plan, follow_up] = [readPlan(job), followUp ?? record.follow_up];
    // A resumed job may need no more of agy, and says so itself if it does.
    await requirePrerequisites(plan, { needsAgy: followUp !== undefined });
    return { follow_up, resumed: followUp === undefined };
  });
}

/** Takes an ended job and queues it again, with the changes that `prepare` gives. If that throws, it stays as it was. */
export async function restartJob(
  kind: JobKind,
  name: string,
  prepare: (record: JobRecord) => Promise<Partial<JobRecord>>,
): Promise<OpenJob> {
  const opened = await lockJob(resolveJob(name));
  const { job, lock } = opened;
  try {
    const record = readRecord(job);
    killFamily({ mark: record.mark });
    // What its commands left in the workspace may be what fills the disk.
    if (isDiskFull() && (await isSpare(kind, job))) await freeWorkspace(kind, job);
    const changes = await prepare(record);
    for (const file of ['cancel', 'extension', 'progress.json'] as const) rmSync(jobFile(job, file), { force: true });
    const ending = { ended_at: undefined, exit: undefined, applied_at: undefined, landed_on: undefined };
    updateRecord(job, {
      ...ending,
      state: 'queued',
      started_at: new Date().toISOString(),
      mark: randomUUID(),
      ...changes,
    });
    quietly(keepReserve);
    return opened;
  } catch (error) {
    lock.release();
    throw error;
  }
}

function requireResumable({ job, state }: JobRecord): void {
  if (isUnfinished(state)) return;
  throw usageError(
    'not_resumable',
    `${job} ran to its end (${state}). To ask for more: agy-gate continue ${job} "TEXT"`,
  );
}

function requireContinuable({ continues }: JobKind, { job, kind }: JobRecord, followUp: string): void {
  if (!continues) throw usageError('not_continuable', `${job} is a ${kind}, which takes no follow-up.`);
  if (followUp.trim() === '' || Buffer.byteLength(followUp) > LONGEST_FOLLOW_UP_BYTES) {
    throw usageError('bad_follow_up', `A follow-up is 1 to ${LONGEST_FOLLOW_UP_BYTES} bytes of text.`);
  }
}

export async function requirePrerequisites(
  plan: JobPlan,
  { needsAgy = plan.supplied === undefined } = {},
): Promise<void> {
  const { repo, worker } = plan;
  if (repo !== undefined && isWithin(repo, realStateHome())) {
    throw usageError(
      'state_in_repository',
      `The state folder ${realStateHome()} is inside the repository. Set AGY_GATE_HOME to a folder outside.`,
    );
  }
  await Promise.all([needsAgy && currentAgy(), worker.sandbox && requireSandbox()]);
}

function reserveId(title: string): string {
  const words =
    title
      .normalize('NFKD')
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[a-z0-9]+/g) ?? [];
  const slug = words
    .filter((word) => !FILLER.has(word))
    .slice(0, 3)
    .join('-')
    .replace(/^(.{1,28})-.*(?<=.{29})$/, '$1')
    .slice(0, 28);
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
