/** Replays the latest commits of repositories through the built `agy-gate check`. See docs/check-integrity.md. */
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { removeTree } from '../../base/files.ts';
import { Git } from '../../base/git/git.ts';
import { Exit, type Outcome } from '../../base/outcome.ts';
import { type FileDiff, type Group, groupOf } from './groups.ts';

interface Replayed extends Outcome {
  repository: string;
  commit: string;
  group: Group;
}

const BIN = fileURLToPath(new URL('../../dist/bin/agy-gate.cjs', import.meta.url));
const KINDS: Record<string, string> = { A: 'created', D: 'deleted' };

async function* replay(repository: string, count: string, scratch: string): AsyncGenerator<Replayed> {
  const git = new Git(mkdtempSync(join(scratch, 'clone-')));
  await execa('git', ['clone', '--quiet', '--shared', resolve(repository), git.cwd]);
  const commits = await git.text(['rev-list', '--parents', '--min-parents=1', '--max-parents=1', '-n', count, 'HEAD']);
  for (const [commit = '', base = ''] of commits
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '))) {
    // The commit's files become uncommitted work on top of its parent.
    await git.run(['checkout', '--quiet', '--force', '--detach', commit]);
    await git.run(['clean', '--quiet', '-ffdx']);
    await git.run(['reset', '--quiet', base]);
    const fields = await git.fields(['diff', '--name-status', '--no-renames', '-z', base, commit]);
    const files = fields.flatMap((status, index) =>
      index % 2 ? [] : [{ path: fields[index + 1] ?? '', change: KINDS[status] ?? 'modified' }],
    );
    const diffs: FileDiff[] = [];
    for (const { path, change } of files) diffs.push(await diffOf(git, [base, commit], path, change === 'created'));
    const { exit, reasons } = await check(git.cwd, base, files, scratch);
    yield { repository: basename(resolve(repository)), commit, group: groupOf(diffs), exit, reasons };
  }
}

async function diffOf(git: Git, range: string[], path: string, isNew: boolean): Promise<FileDiff> {
  const lines = (await git.text(['diff', '--unified=0', ...range, '--', `:(literal)${path}`])).split('\n');
  const hunks = lines.slice(lines.findIndex((line) => line.startsWith('@@')));
  const [added, removed] = [hunks.filter((line) => line[0] === '+'), hunks.filter((line) => line[0] === '-')];
  return { path, added, removed, isNew, isBinary: lines.some((line) => line.startsWith('Binary files')) };
}

async function check(repo: string, base: string, files: object[], scratch: string): Promise<Outcome> {
  const envelope = join(scratch, 'envelope.json');
  const claims = { status: 'completed', summary: 'A replayed commit.', confidence: 1, requires_human: false };
  writeFileSync(envelope, JSON.stringify({ ...claims, files_changed: files, risks: [], open_questions: [] }));
  const flags = ['--envelope', envelope, '--repo', repo, '--base', base, '--verify', 'true', '--json'];
  return JSON.parse((await execa(process.execPath, [BIN, 'check', ...flags], { reject: false })).stdout);
}

function summarise(results: Replayed[]): void {
  const rows = [...new Set(results.map(({ group }) => group))].sort().map((group) => {
    const exits = results.filter((result) => result.group === group).map(({ exit }) => exit);
    const [passed = 0, held = 0] = [Exit.passed, Exit.held].map((code) => exits.filter((exit) => exit === code).length);
    return `${group}: ${exits.length} commits, ${held} held, ${exits.length - passed - held} rejected`;
  });
  console.error(rows.join('\n'));
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: 'string', default: '100' } },
});
if (positionals.length === 0) {
  console.error('Usage: node benchmark/replay/main.ts [--commits N] REPOSITORY... > results.jsonl');
  process.exit(Exit.usage);
}
const scratch = mkdtempSync(join(tmpdir(), 'agy-gate-replay-'));
try {
  const results: Replayed[] = [];
  for (const repository of positionals) {
    for await (const result of replay(repository, values.commits, scratch)) {
      console.log(JSON.stringify(result));
      results.push(result);
    }
  }
  summarise(results);
} finally {
  removeTree(scratch);
}
