import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { SELF, VERSION } from '../../../base/package.ts';
import type { JobStatus } from '../../../src/job/record.ts';
import type { Case, Contenders, Stage, Target, Trial } from '../case.ts';
import { agyGate, bareNode, expectEqual, runExpecting } from '../trials.ts';
import { editJob } from './run.ts';

const nearNode = (size: number): Target[] => [{ size, rival: 'bare Node', withinMs: 60 }];

export const JOB_CASES: Case[] = [
  {
    name: 'version',
    unit: 'call',
    sizes: [1],
    isFixed: true,
    targets: nearNode(1),
    prepare: async ({ machine }) => ({
      'agy-gate': async () => {
        const run = await runExpecting(machine, [...SELF, '--version']);
        expectEqual('The version', run.stdout.trim(), VERSION);
        return run;
      },
      'bare Node': bareNode(machine),
    }),
  },
  { name: 'status', unit: 'job', sizes: [10, 100], targets: nearNode(10), prepare: status },
  { name: 'list-few', unit: 'job', sizes: [10, 100], targets: nearNode(10), prepare: list },
  { name: 'list-many', unit: 'job', sizes: [1000, 10_000], prepare: list },
];

/** Runs one job and copies its record until there are `count`. Gives the real one and its repository. */
export async function finishedJobs(stage: Stage, count: number): Promise<{ job: string; root: string }> {
  const project = await stage.shelf.project(200);
  const { job } = (await editJob(stage, project)).result;
  const record = (id: string): string => join(stage.machine.env.AGY_GATE_HOME, 'jobs', id, 'job.json');
  for (let copy = 1; copy < count; copy++) cpSync(record(job), record(`copy-${copy}`));
  return { job, root: project.root };
}

async function status(stage: Stage): Promise<Contenders> {
  const { job } = await finishedJobs(stage, stage.size);
  return {
    'agy-gate': async () => {
      const run = await agyGate<JobStatus>(stage.machine, ['status', job]);
      expectEqual('The job and its state', [run.result.job, run.result.state], [job, 'passed']);
      return run;
    },
    'bare Node': bareNode(stage.machine),
  };
}

async function list(stage: Stage): Promise<Contenders> {
  await finishedJobs(stage, stage.size);
  return { 'agy-gate': listing(stage), 'bare Node': bareNode(stage.machine) };
}

export function listing({ machine, size }: Stage): Trial {
  return async () => {
    const run = await agyGate<{ jobs: JobStatus[] }>(machine, ['list']);
    expectEqual('The number of passed jobs', run.result.jobs.filter(({ state }) => state === 'passed').length, size);
    return run;
  };
}
