import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readFolder } from '../../base/files.ts';
import { Exit, Failure, usageError } from '../../base/outcome.ts';
import { stateHome } from '../state/folders.ts';
import { quietly, readStored, writeStored } from '../state/stored.ts';
import type { JobPlan } from './plan.ts';
import type { JobResult } from './record.ts';
import { type JobRecord, JobRecordSchema } from './record.ts';

type JobFile =
  | 'job.json'
  | 'plan.json'
  | 'state.json'
  | 'result.json'
  | 'progress.json'
  | 'applied.json'
  | 'applying.json'
  | 'landed.json'
  | 'log'
  | 'agy.log'
  | 'owner'
  | 'cancel'
  | 'extension';

const JOB_ID = /^[a-z0-9][a-z0-9-]*$/;

/** Its change time moves whenever a job is made or removed, or its record is updated. */
export function jobsFolder(): string {
  return join(stateHome(), 'jobs');
}

export function jobFolder(job: string): string {
  return join(jobsFolder(), job);
}

export function jobFile(job: string, name: JobFile): string {
  return `${jobFolder(job)}/${name}`;
}

/** The name under which a job's holder leases a second workspace, to try a tree that is none of its attempts. */
export function sideJobOf(job: string): string {
  return `${job}.side`;
}

/** The job that a lease is for. */
export function lesseeOf(lease: string): string {
  return lease.replace(/\.side$/, '');
}

export function jobIds(): string[] {
  return readFolder(jobsFolder()).filter((name) => JOB_ID.test(name));
}

/** The job that `name` is the id of, or the start of just one id. */
export function resolveJob(name: string): string {
  if (JOB_ID.test(name) && existsSync(jobFolder(name))) return name;
  const [job, ...others] = name === '' ? [] : jobIds().filter((id) => id.startsWith(name));
  if (job === undefined) throw usageError('unknown_job', `There is no job "${name}". See \`agy-gate list\`.`);
  if (others.length > 0)
    throw usageError('ambiguous_job', `"${name}" could be ${[job, ...others].slice(0, 5).join(' or ')}.`);
  return job;
}

const afterDamage = (job: string): string =>
  `Any saved attempts are at refs/agy-gate/${job}/* or refs/agy-gate.${job}.*. To remove the job: agy-gate discard ${job} --force`;

export function readJobFile<T>(job: string, name: JobFile, schema: z.ZodType<T>): T | undefined {
  return readStored(jobFile(job, name), schema, afterDamage(job));
}

function required<T>(job: string, name: JobFile, schema: z.ZodType<T>): T {
  const value = readJobFile(job, name, schema);
  if (value !== undefined) return value;
  throw missingFile(job, name);
}

export function missingFile(job: string, name: JobFile): Failure {
  const message = `is missing. ${afterDamage(job)}`;
  return new Failure(Exit.internal, { code: 'damaged_record', path: jobFile(job, name), message });
}

export function readRecord(job: string): JobRecord {
  // The folder's name is the id. A record that says otherwise must not steer us to another job's files.
  return { ...required(job, 'job.json', JobRecordSchema), job };
}

export function updateRecord(job: string, changes: Partial<JobRecord>): JobRecord {
  const record = { ...readRecord(job), ...changes };
  writeStored(jobFile(job, 'job.json'), record);
  quietly(() => utimesSync(jobsFolder(), new Date(), new Date()));
  return record;
}

const PlanHeaderSchema = z.looseObject({
  kind: JobRecordSchema.shape.kind,
  worker: z.looseObject({ timeout_ms: z.number() }),
});

export function readPlan<Plan extends JobPlan>(job: string): Plan {
  return required(job, 'plan.json', PlanHeaderSchema) as unknown as Plan;
}

export function writePlan(job: string, plan: JobPlan): void {
  writeStored(jobFile(job, 'plan.json'), plan);
}

/** `complete` tells a result that the kind returned from one made of a thrown error, which lacks the kind's fields. */
export interface StoredResult {
  complete: boolean;
  result: JobResult;
}

export function readResult(job: string): StoredResult {
  const result = z.looseObject({ exit: z.int(), reasons: z.array(z.unknown()), notes: z.array(z.string()) });
  return required(job, 'result.json', z.object({ complete: z.boolean(), result })) as unknown as StoredResult;
}
