import { appendFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { Git } from '../../base/git/git.ts';
import type { Machine } from '../harness/machine.ts';
import { ended, ProjectSchema } from './cases.ts';

export const PeerProjectSchema = ProjectSchema.extend({
  peer: z.enum(['stryker', 'mutmut', 'cargo-mutants']),
  program: z.string().describe('Where the peer is installed.'),
  options: z.array(z.string()).default([]).describe("More of the peer's arguments, such as Stryker's test runner."),
  modules: z.string().optional().describe('A `node_modules` folder with what the tests and Stryker need.'),
});

type Project = z.infer<typeof PeerProjectSchema>;

interface Change {
  project: Project;
  root: string;
  /** The lines that it adds or alters in each file of the product. */
  lines: Map<string, number[]>;
}

export interface Answer {
  ms: number;
  /** How many wrong versions it has a verdict on. */
  tried: number;
  /** Survivors, and what no test reaches. */
  missed: number;
}

/** Each is confined to the changed lines, copies nothing that it need not, and may use every core that it can. */
export const PEERS: Record<Project['peer'], (machine: Machine, change: Change) => Promise<Answer>> = {
  async stryker(machine, { project, root, lines }) {
    if (project.modules) symlinkSync(project.modules, join(root, 'node_modules'));
    const mutate = [...lines].flatMap(([path, numbers]) => stretches(numbers).map((range) => `${path}:${range}`));
    const settings = {
      mutate,
      inPlace: true,
      coverageAnalysis: 'perTest',
      disableTypeChecks: false,
      reporters: ['json'],
    };
    const file = machine.write('stryker.json', { ...settings, concurrency: availableParallelism() });
    const { ms } = ended(await machine.run([project.program, 'run', file, ...project.options], root), [0]);
    const report: { files: Record<string, { mutants: { status: string }[] }> } = JSON.parse(
      readFileSync(join(root, 'reports/mutation/mutation.json'), 'utf8'),
    );
    const statuses = Object.values(report.files).flatMap(({ mutants }) => mutants.map(({ status }) => status));
    return tally(ms, statuses, /Survived|NoCoverage/);
  },

  async mutmut(machine, { project, root, lines }) {
    // It selects lines only by their text, so the changed ones are made to end in a tab.
    for (const [path, numbers] of lines) {
      const rows = readFileSync(join(root, path), 'utf8').split('\n');
      const marked = rows.map((row, at) => (numbers.includes(at + 1) && !row.endsWith('\\') ? `${row}\t` : row));
      writeFileSync(join(root, path), marked.join('\n'));
    }
    const paths = [...lines.keys()];
    const settings = {
      source_paths: [...new Set(paths.map((path) => path.split('/')[0]))],
      only_mutate: paths,
      do_not_mutate_patterns: ['(?<!\\t)$'],
      pytest_add_cli_args: project.options,
    };
    const table = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
    appendFileSync(join(root, 'pyproject.toml'), `\n[tool.mutmut]\n${table.join('')}`);
    const { ms } = ended(await machine.run([project.program, 'run'], root), [0]);
    const { stdout } = ended(await machine.run([project.program, 'results', '--all', 'true'], root), [0]);
    return tally(ms, stdout.match(/__mutmut_\d+: .*/g) ?? [], /: (?:survived|no tests)/);
  },

  async 'cargo-mutants'(machine, { project, root }) {
    const diff = join(machine.folder, 'change.diff');
    writeFileSync(diff, (await new Git(root).run(['diff', 'HEAD^', 'HEAD'])).stdout);
    // It starts from a warm build, and is spared its run of the unchanged code.
    ended(await machine.run(['sh', '-c', project.verify], root), [0]);
    const fastest = ['--in-place', '--in-diff', diff, '--baseline', 'skip', '--timeout', '5'];
    const { ms } = ended(
      await machine.run([project.program, 'mutants', ...fastest, ...project.options], root),
      [0, 2, 3],
    );
    const count = (name: string): number =>
      readFileSync(join(root, 'mutants.out', name), 'utf8').split('\n').length - 1;
    return { ms, tried: count('caught.txt') + count('missed.txt'), missed: count('missed.txt') };
  },
};

function tally(ms: number, statuses: string[], missed: RegExp): Answer {
  return { ms, tried: statuses.length, missed: statuses.filter((status) => missed.test(status)).length };
}

/** Stryker mutates only what lies wholly within one range. */
function stretches(numbers: number[]): string[] {
  const ends = numbers.filter((line) => !numbers.includes(line + 1));
  return numbers.filter((line) => !numbers.includes(line - 1)).map((first, at) => `${first}-${ends[at]}`);
}
