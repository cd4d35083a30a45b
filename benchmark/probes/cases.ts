import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { removeTree } from '../../base/files.ts';
import { Git } from '../../base/git/git.ts';
import { Exit, messageOf } from '../../base/outcome.ts';
import { readYamlFile } from '../../src/config/yaml.ts';
import type { EditResult } from '../../src/edit/result.ts';
import { type Finished, Machine } from '../harness/machine.ts';

export const ProjectSchema = z.strictObject({
  repository: z.string().describe('A clone.'),
  commits: z.array(z.string()).min(1),
  setup: z.string().optional().describe('Downloads what its tests need, such as `cargo fetch`.'),
  verify: z.string().describe('Runs its tests.'),
  env: z.record(z.string(), z.string()).default({}).describe("Added to the file's own."),
});

export type Project = z.infer<typeof ProjectSchema>;

/** One commit, checked out. */
export interface Case<P extends Project> {
  name: string;
  project: P;
  root: string;
  /** Each is a new user's, so that nothing is remembered from the run before. */
  newMachine(): Machine;
}

/** Measures each commit in the file that the command line names, and shows each row as it comes. One that fails is left out, and said to be. */
export async function measureCases<P extends Project, Row>(
  schema: z.ZodType<P>,
  measure: (each: Case<P>) => Promise<Row>,
): Promise<Row[]> {
  const [, program, file] = process.argv;
  if (!file) {
    console.error(`Usage: node ${program} CASES.yaml`);
    process.exit(Exit.usage);
  }
  const cases = z.strictObject({ env: ProjectSchema.shape.env, projects: z.array(schema).min(1) });
  const { env, projects } = await readYamlFile(file, cases, 'bad_cases');
  const folder = mkdtempSync(join(tmpdir(), 'agy-gate-bench-'));
  const rows: Row[] = [];
  for (const project of projects) {
    const newMachine = (): Machine => {
      const machine = new Machine(folder);
      Object.assign(machine.env, env, project.env);
      return machine;
    };
    for (const commit of project.commits) {
      const name = `${basename(project.repository)} ${commit}`;
      try {
        rows.push(await measure({ name, project, root: await checkOut(project, commit, folder), newMachine }));
        console.error(JSON.stringify(rows.at(-1)));
      } catch (error) {
        console.error(`${name} is left out. ${messageOf(error)}`);
        process.exitCode = 1;
      }
    }
  }
  removeTree(folder);
  return rows;
}

async function checkOut({ repository }: Project, commit: string, folder: string): Promise<string> {
  const root = join(mkdtempSync(join(folder, 'clone-')), basename(repository));
  execFileSync('git', ['clone', '--quiet', '--no-checkout', repository, root]);
  await new Git(root).run(['checkout', '--quiet', '--detach', commit]);
  return root;
}

/** The gate's flags for the project's commands. */
export function termsOf({ setup, verify }: Project): string[] {
  return [...(setup ? ['--setup', setup] : []), '--verify', verify];
}

export function ended(run: Finished, exits: number[]): Finished {
  if (exits.includes(run.exit)) return run;
  throw new Error(`It exited with ${run.exit}:\n${(run.stdout + run.stderr).slice(-1500)}`);
}

/** The result of a job that gathered all of its evidence. */
export function verdictOf({ stdout }: Finished): EditResult {
  const result: EditResult = JSON.parse(stdout);
  if (result.exit === 0 || result.exit === 15) return result;
  throw new Error(`The gate exited with ${result.exit}: ${JSON.stringify(result.reasons)}`);
}
