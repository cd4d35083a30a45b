import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { listProcesses } from '../../base/process/table.ts';
import type { Simulated } from './agy.ts';

export const jobFile = (agy: Simulated, job: string, name: string) => join(agy.env.AGY_GATE_HOME, 'jobs', job, name);

/** Waits until the job's log shows `step`. */
export function reached(agy: Simulated, job: string, step: string) {
  const log = jobFile(agy, job, 'log');
  return expect.poll(() => (existsSync(log) ? readFileSync(log, 'utf8') : ''), { interval: 20 }).toContain(step);
}

export function supervisorOf(agy: Simulated, job: string) {
  const latest = Math.max(...readdirSync(jobFile(agy, job, 'owner')).map(Number));
  return Number(readlinkSync(jobFile(agy, job, `owner/${latest}`)).split('|')[1]);
}

/** The names of the processes that were started with this simulator's environment. */
export const survivors = (agy: Simulated) =>
  listProcesses()
    .filter(({ environment }) => environment().includes(agy.env.AGY_SIMULATOR))
    .map(({ name }) => name);
