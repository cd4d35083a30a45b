/** Times probes against mutation tools on the same changed lines. docs/reference/probes.md has the command and the method. */
import { Git } from '../../base/git/git.ts';
import { SELF } from '../../base/package.ts';
import { hunksOf, isProduct } from '../../gate/probes/changed.ts';
import type { ProbeEvidence } from '../../gate/probes/evidence.ts';
import { renderTable } from '../harness/table.ts';
import { type Case, measureCases, type Project, termsOf, verdictOf } from './cases.ts';
import { type Answer, PEERS, PeerProjectSchema } from './peers.ts';
import { type Row, tableOf } from './report.ts';

async function changedLines(root: string): Promise<Map<string, number[]>> {
  const git = new Git(root);
  const paths = await git.fields(['diff', '-z', '--name-only', '--no-renames', '--diff-filter=M', 'HEAD^', 'HEAD']);
  const lines = new Map<string, number[]>();
  for (const path of paths.filter(isProduct)) {
    const numbers = (await hunksOf(git, `HEAD^:${path}`, `HEAD:${path}`)).flatMap(({ added }) => added);
    lines.set(path, numbers);
  }
  return lines;
}

async function judged({ project, root, newMachine }: Case<Project>, probeTime: string): Promise<Answer> {
  const terms = [...termsOf(project), '--probe-time', probeTime];
  const run = await newMachine().run([...SELF, 'judge', 'HEAD', ...terms, '--json'], root);
  const probes: Partial<ProbeEvidence> = verdictOf(run).probes ?? {};
  const { caught = 0, survived = [], unreached = [] } = probes;
  return { ms: run.ms, tried: caught + survived.length, missed: survived.length + unreached.length };
}

const rows = await measureCases(PeerProjectSchema, async (each): Promise<Row> => {
  const { name, project, root } = each;
  // The first run finds the disk's cache cold, which must not be taken off the probes' share.
  const ours = await judged(each, '10m');
  const bare = await judged(each, '0');
  const theirs = await PEERS[project.peer](each.newMachine(), { project, root, lines: await changedLines(root) });
  return { name, peer: project.peer, ours, theirs, probesMs: ours.ms - bare.ms };
});
if (rows.length > 0) console.log(renderTable(tableOf(rows), true));
