/** Times the way from the worker's answer to the verdict against one plain run. docs/reference/probes.md has the method. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { Git } from '../../base/git/git.ts';
import { SELF } from '../../base/package.ts';
import type { Step } from '../../simulator/script.ts';
import { renderTable } from '../harness/table.ts';
import { type Case, ended, measureCases, ProjectSchema, termsOf, verdictOf } from './cases.ts';
import { seconds } from './report.ts';

const TimedProjectSchema = ProjectSchema.extend({
  compile: z.string().default('true').describe("Fills the compiler's cache on the parent, before the plain run."),
});

/** The steps with which a worker would make the commit. */
async function stepsOf(root: string): Promise<Step[]> {
  const changed = (filter: string) =>
    new Git(root).fields(['diff', '-z', '--name-only', '--no-renames', `--diff-filter=${filter}`, 'HEAD^', 'HEAD']);
  const written = (await changed('AM')).map((path) => [path, readFileSync(join(root, path), 'base64')]);
  return [
    { write: Object.fromEntries(written), base64: true },
    ...(await changed('D')).map((path) => ({ delete: path })),
  ];
}

async function measure({ name, project, root, newMachine }: Case<z.infer<typeof TimedProjectSchema>>) {
  const machine = newMachine();
  const shell = async (script: string) => ended(await machine.run(['sh', '-c', script], root), [0]);
  await shell(`git checkout --detach HEAD^ && ${project.setup ?? 'true'} && ${project.compile} && git checkout -`);
  const plain = await shell(project.verify);
  machine.script({ turns: [{ steps: await stepsOf(root) }] });
  await shell('git checkout --detach HEAD^');
  const run = await machine.run([...SELF, 'run', 'Make the change', ...termsOf(project), '--json'], root);
  const endedAt = Date.now();
  const { job, probes } = verdictOf(run);
  // The answer is the last line of the worker's transcript.
  const answeredAt = statSync(join(machine.env.AGY_GATE_HOME, 'jobs', job, 'agy.log')).mtimeMs;
  const tried = probes ? probes.caught + probes.survived.length + probes.unconfirmed.length : 0;
  return { name, plainMs: plain.ms, ms: endedAt - answeredAt, tried };
}

const rows = await measureCases(TimedProjectSchema, measure);
const ratios = rows.map(({ ms, plainMs }) => ms / plainMs).sort((a, b) => a - b);
const [low = Number.NaN, high = low] = ratios.slice(Math.floor((ratios.length - 1) / 2), ratios.length / 2 + 1);
const heading = ['Commit', 'Plain run, s', 'Answer to verdict, s', 'Ratio', 'Wrong versions tried'];
const cells = rows.map(({ name, plainMs, ms, tried }) => [
  name,
  ...[plainMs, ms].map(seconds),
  (ms / plainMs).toFixed(2),
  String(tried),
]);
const notes = [`The median ratio is ${((low + high) / 2).toFixed(2)}.`];
if (rows.length > 0) console.log(renderTable({ rows: [heading, ...cells], notes }, true));
