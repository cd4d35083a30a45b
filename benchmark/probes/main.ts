/** Times probes against mutation tools on the same changed lines. docs/reference/probes.md has the command and the method. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { removeTree } from '../../base/files.ts';
import { Git } from '../../base/git/git.ts';
import { Exit, messageOf } from '../../base/outcome.ts';
import { SELF } from '../../base/package.ts';
import { addedLines, isProduct } from '../../gate/probes/changed.ts';
import type { ProbeEvidence } from '../../gate/probes/evidence.ts';
import { readYamlFile } from '../../src/config/yaml.ts';
import { Machine } from '../harness/machine.ts';
import { renderTable } from '../harness/table.ts';
import { CasesSchema, type Change, type Project } from './cases.ts';
import { type Answer, PEERS } from './peers.ts';
import { type Row, tableOf } from './report.ts';

async function checkOut(project: Project, commit: string, folder: string): Promise<Change> {
  const root = join(mkdtempSync(join(folder, 'clone-')), basename(project.repository));
  const git = new Git(root);
  execFileSync('git', ['clone', '--quiet', '--no-checkout', project.repository, root]);
  await git.run(['checkout', '--quiet', '--detach', commit]);
  const paths = await git.fields(['diff', '-z', '--name-only', '--no-renames', '--diff-filter=M', 'HEAD^', 'HEAD']);
  const lines = new Map<string, number[]>();
  for (const path of paths.filter(isProduct)) lines.set(path, await addedLines(git, `HEAD^:${path}`, `HEAD:${path}`));
  return { project, root, lines };
}

async function judged(machine: Machine, { project, root }: Change, probeTime: string): Promise<Answer> {
  const terms = ['--verify', project.verify, '--probe-time', probeTime];
  const { ms, stdout } = await machine.run([...SELF, 'judge', 'HEAD', ...terms, '--json'], root);
  const { exit, probes, reasons }: { exit: number; probes: ProbeEvidence | null; reasons: object[] } =
    JSON.parse(stdout);
  if (exit !== 0 && exit !== 15) throw new Error(`The judge exited with ${exit}: ${JSON.stringify(reasons)}`);
  const { caught = 0, survived = [], unreached = [] } = probes ?? {};
  return { ms, tried: caught + survived.length, missed: survived.length + unreached.length };
}

async function main(file: string | undefined): Promise<void> {
  if (!file) {
    console.error('Usage: probes CASES.yaml');
    process.exit(Exit.usage);
  }
  const { env, projects } = await readYamlFile(file, CasesSchema, 'bad_cases');
  const folder = mkdtempSync(join(tmpdir(), 'agy-gate-bench-'));
  // Each run is a new user's, so that nothing is remembered from the one before.
  const machine = (): Machine => {
    const made = new Machine(folder);
    Object.assign(made.env, env);
    return made;
  };
  const rows: Row[] = [];
  for (const project of projects) {
    for (const commit of project.commits) {
      const name = `${basename(project.repository)} ${commit}`;
      try {
        const change = await checkOut(project, commit, folder);
        const bare = await judged(machine(), change, '0');
        const ours = await judged(machine(), change, '10m');
        const theirs = await PEERS[project.peer](machine(), change);
        rows.push({ name, peer: project.peer, ours, theirs, probesMs: ours.ms - bare.ms });
      } catch (error) {
        console.error(`${name} is left out. ${messageOf(error)}`);
        process.exitCode = 1;
      }
    }
  }
  removeTree(folder);
  if (rows.length > 0) console.log(renderTable(tableOf(rows), true));
}

await main(process.argv[2]);
