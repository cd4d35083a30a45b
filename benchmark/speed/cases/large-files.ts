import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Exit } from '../../../base/outcome.ts';
import type { EditResult } from '../../../src/edit/result.ts';
import type { ReviewResult } from '../../../src/review/result.ts';
import { logText } from '../../repositories/generate.ts';
import { writeAll } from '../../repositories/shelf.ts';
import type { Case, Stage, Target } from '../case.ts';
import { agyGate, expectEqual } from '../trials.ts';

const REVIEWED_FILES = 8;
const SMALL_MEMORY: Target[] = [{ size: 100, underMegabytes: 200 }];

export const LARGE_FILE_CASES: Case[] = [
  {
    name: 'review-large',
    unit: 'megabyte',
    sizes: [12, 120],
    targets: [
      { size: 120, underMs: 5000 },
      { size: 120, underMegabytes: 300 },
    ],
    async prepare({ shelf, machine, sandbox, size }) {
      const { root } = await shelf.ownProject(200, machine.folder);
      const paths = Array.from({ length: REVIEWED_FILES }, (_, at) => `log-${at}.txt`);
      for (const [at, path] of paths.entries()) writeAll(root, [[path, logText((size * 1e6) / REVIEWED_FILES, at)]]);
      machine.script({
        turns: [{ structured: { summary: 'Logs.', verdict: 'approve', files_reviewed: paths, findings: [] } }],
      });
      return {
        'agy-gate': async () => {
          const args = ['review', '--max-parts', '1', '--repo', root, '--sandbox', sandbox];
          const run = await agyGate<ReviewResult>(machine, args, Exit.inconclusive);
          const uncovered = new Set(run.result.coverage?.uncovered.map(({ path }) => path));
          expectEqual('The files that were not covered', [...uncovered].sort(), paths);
          return run;
        },
      };
    },
  },
  {
    name: 'diff-stat',
    unit: 'megabyte',
    sizes: [10, 100],
    targets: SMALL_MEMORY,
    async prepare(stage) {
      const { job } = await jobWithLog(stage);
      return {
        'agy-gate': async () => {
          const run = await agyGate<{ diff: string }>(stage.machine, ['diff', job, '--stat']);
          expectEqual('The first file', run.result.diff.trim().split(' ')[0], 'log.txt');
          return run;
        },
      };
    },
  },
  {
    name: 'report',
    unit: 'megabyte',
    sizes: [10, 100],
    targets: SMALL_MEMORY,
    async prepare(stage) {
      const [{ job }, page] = [await jobWithLog(stage), join(stage.machine.folder, 'report.html')];
      return {
        'agy-gate': async () => {
          const run = await agyGate(stage.machine, ['report', job, '--html', page]);
          expectEqual(
            'Whether the page has the diff',
            readFileSync(page, 'utf8').includes('diff --git a/log.txt'),
            true,
          );
          return run;
        },
      };
    },
  },
];

/** A job that has passed, whose change is one new text file of `size` megabytes. */
export async function jobWithLog({ shelf, machine, sandbox, size }: Stage): Promise<{ job: string; root: string }> {
  const { root } = await shelf.ownProject(200, machine.folder);
  writeAll(root, [['log.txt', logText(size * 1e6, 1)]]);
  const { result } = await agyGate<EditResult>(machine, [
    'judge',
    '--repo',
    root,
    '--sandbox',
    sandbox,
    '--verify',
    'true',
  ]);
  return { job: result.job, root };
}
