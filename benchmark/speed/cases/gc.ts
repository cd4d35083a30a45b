import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Collection } from '../../../src/kinds/cleanup.ts';
import { plainGit } from '../../repositories/git.ts';
import type { Case, Stage } from '../case.ts';
import { agyGate, expectEqual } from '../trials.ts';
import { listing } from './jobs.ts';
import { editJob } from './run.ts';

export const GC_CASE: Case = {
  name: 'gc',
  unit: 'job',
  sizes: [100, 1000],
  targets: [100, 1000].map((size) => ({ size, rival: 'list', withinTimes: 5 })),
  async prepare(stage) {
    await waitingJobs(stage);
    return {
      'agy-gate': async () => {
        const run = await agyGate<Collection>(stage.machine, ['gc', '--dry-run']);
        const waiting = run.result.skipped.filter(({ reason }) => reason === 'it passed and is not applied yet');
        expectEqual('The number of jobs that are kept for their work', waiting.length, stage.size);
        return run;
      },
      list: listing(stage),
    };
  },
};

/** Runs one job, and copies it whole: each copy has a commit, a branch and refs of its own. */
async function waitingJobs(stage: Stage): Promise<void> {
  const project = await stage.shelf.ownProject(200, stage.machine.folder);
  const { job, commit, tree } = (await editJob(stage, project)).result;
  const copies = Array.from({ length: stage.size - 1 }, (_, at) => `copy-${at}`);
  const script = copies.map(
    (copy) => `commit refs/agy-gate/${copy}/1
mark :1
committer Benchmark <benchmark@example.invalid> 1700000000 +0000
data ${copy.length}
${copy}
from ${project.base}
M 040000 ${tree} ""

get-mark :1
reset refs/heads/agy/${copy}
from :1

reset refs/agy-gate/${copy}/base
from ${project.base}

`,
  );
  const commits = (await plainGit(project.root).text(['fast-import', '--quiet'], { input: script.join('') })).split(
    '\n',
  );
  const folder = (id: string): string => join(stage.machine.env.AGY_GATE_HOME, 'jobs', id);
  const state = readFileSync(join(folder(job), 'state.json'), 'utf8');
  for (const [at, copy] of copies.entries()) {
    cpSync(folder(job), folder(copy), { recursive: true, verbatimSymlinks: true });
    writeFileSync(
      join(folder(copy), 'state.json'),
      state.replaceAll(job, copy).replaceAll(`${commit}`, `${commits[at]}`),
    );
  }
}
