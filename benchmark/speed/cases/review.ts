import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Exit } from '../../../base/outcome.ts';
import type { ReviewResult } from '../../../src/review/result.ts';
import { FORGIVEN } from '../../grounding/manglings.ts';
import { Random } from '../../grounding/random.ts';
import { groundingWorkload } from '../../grounding/workload.ts';
import type { Machine } from '../../harness/machine.ts';
import { editablePaths } from '../../repositories/edits.ts';
import { writeAll } from '../../repositories/shelf.ts';
import type { Case, Contenders, Stage } from '../case.ts';
import { agyGate, bareNode, expectEqual, gitWorktree } from '../trials.ts';
import { emptyPool } from './run.ts';

const INVENTED_EVERY = 10;

export const REVIEW_CASES: Case[] = [
  { name: 'review-cold', unit: 'file', sizes: [5000, 50_000], prepare: (stage) => reviews(stage, { cold: true }) },
  { name: 'review-warm', unit: 'file', sizes: [5000, 50_000], prepare: (stage) => reviews(stage, { cold: false }) },
  { name: 'ground', unit: 'finding', sizes: [100, 1000], prepare: grounding },
  { name: 'ground-invented', unit: 'finding', sizes: [1000, 10_000], prepare: inventedQuotes },
  {
    name: 'ground-library',
    unit: 'finding',
    sizes: [1000],
    isFixed: true,
    async prepare({ machine }) {
      const step = groundingWorkload(join(machine.folder, 'files'));
      return {
        'agy-gate': async () => {
          const start = performance.now();
          await step();
          return { ms: performance.now() - start };
        },
      };
    },
  },
];

/** The reviewer approves at once, so what is left to time is the preparation. */
async function reviews({ shelf, source, machine, sandbox }: Stage, { cold }: { cold: boolean }): Promise<Contenders> {
  const { root, paths } = await shelf.project(source, { dirty: true });
  const structured = { summary: 'Only comments.', verdict: 'approve', files_reviewed: paths, findings: [] };
  machine.script({ turns: [{ structured }] });
  return {
    'agy-gate': async () => {
      if (cold) await emptyPool(machine);
      const run = await agyGate<ReviewResult>(machine, ['review', '--repo', root, '--sandbox', sandbox]);
      expectEqual('The reviewed files', run.result.coverage?.reviewed.toSorted(), paths.toSorted());
      return run;
    },
    'git worktree': gitWorktree(machine, root),
  };
}

/** Each finding quotes the start of another file, mangled and with a wrong line. A tenth are invented. */
async function grounding({ shelf, machine, size }: Stage): Promise<Contenders> {
  const { root } = await shelf.project(Math.max(200, 2 * size));
  const paths = await editablePaths(root, size);
  const random = new Random(1);
  const isReal = (_: unknown, at: number): boolean => at % INVENTED_EVERY !== 0;
  const findings = paths.map((file, at) => {
    const text = readFileSync(join(root, file), 'utf8');
    const lines = (isReal(file, at) ? text : text.replaceAll('entries', 'invented')).split('\n').slice(0, 4);
    const quote = random.pick(Object.values(FORGIVEN))(lines, 1, random);
    return finding(file, 1 + random.below(20), quote);
  });
  const report = writeReport(machine, paths, findings);
  const expected = paths.filter(isReal).map((file) => `${file}:1`);
  return {
    'agy-gate': async () => {
      const run = await ground(machine, root, report);
      const places = run.result.findings.map(({ file, line }) => `${file}:${line}`);
      expectEqual('The grounded places', places.sort(), expected.toSorted());
      expectEqual('The number of rejected findings', run.result.rejected.length, size - expected.length);
      return run;
    },
    'bare Node': bareNode(machine),
  };
}

/** The file grows with the findings. Each quote is one of its lines with another number, so that nearly all of it is there. */
async function inventedQuotes({ shelf, machine, size }: Stage): Promise<Contenders> {
  const { root } = await shelf.ownProject(200, machine.folder);
  const line = (at: number, factor: number): string => `export const total${at} = sum(entries, ${at * factor});`;
  const numbers = Array.from({ length: size }, (_, at) => at + 1);
  writeAll(root, [['totals.ts', numbers.map((at) => `${line(at, 2)}\n`).join('')]]);
  const report = writeReport(
    machine,
    ['totals.ts'],
    numbers.map((at) => finding('totals.ts', at, line(at, 3))),
  );
  return {
    'agy-gate': async () => {
      const run = await ground(machine, root, report);
      expectEqual('The number of rejected findings', run.result.rejected.length, size);
      return run;
    },
  };
}

/** Some quotes are invented, so the review is inconclusive. */
function ground(machine: Machine, root: string, report: string) {
  return agyGate<ReviewResult>(machine, ['ground', '--report', report, '--repo', root], Exit.inconclusive);
}

function finding(file: string, line: number, quote: string): object {
  const prose = { title: file, problem: 'It is wrong.', fix: 'Put it right.', category: 'correctness' };
  return { file, line, quote, severity: 'low', confidence: 'high', ...prose };
}

function writeReport(machine: Machine, files_reviewed: string[], findings: object[]): string {
  return machine.write('report.json', { summary: 'Findings', verdict: 'request_changes', files_reviewed, findings });
}
