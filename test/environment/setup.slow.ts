import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import type { ScriptedTurn } from '../support/agy.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { createRepo, tempDir, writeFiles } from '../support/repo.ts';
import { SANDBOX } from '../support/sandbox.ts';

const FILES = { 'a.txt': 'old\n', '.gitignore': 'deps\n*.cache\n.env\nnode_modules\n' };
const NEW = writes({ 'a.txt': 'new\n' });
const SETUP = ['--setup', 'mkdir deps && echo pure > deps/lib'];
const PURE = 'test "$(cat node_modules/*)" = pure && ! ls *.cache && test ! -e empty';
const andThen = (command: string) => ({ steps: [...NEW.steps, { shell: command, force: true }] });
/** How often setup ran on the base. */
const setupRuns = async (json, job: string) =>
  (await json('logs', job)).log.match(/setup: (mkdir|npm|cp)/g)?.length ?? 0;

/** A project whose `npm ci` is a stand-in that installs one file. */
function installing(turns: ScriptedTurn[]) {
  const made = project(turns, { ...FILES, '.agy-gate.yaml': 'setup: npm ci' });
  const bin = join(tempDir(), 'bin');
  mkdirSync(bin);
  writeFileSync(join(bin, 'npm'), `#!/bin/sh\nmkdir node_modules && echo pure > node_modules/lib`, { mode: 0o755 });
  made.options.env.PATH = `${bin}:${process.env.PATH}`;
  return made;
}

test.each([
  ['adds ignored files', 'echo bad > node_modules/extra; touch x.cache; mkdir empty', 1],
  [
    'edits a dependency and restores its time',
    'cd node_modules; cp -p lib /tmp/$$; echo evil > lib; touch -r /tmp/$$ lib',
    2,
  ],
  ['swaps the folder', 'mv node_modules x.cache; mkdir node_modules; echo evil > node_modules/lib', 2],
])('a worker that %s does not reach the verifiers', async (_, command, runs) => {
  const { json, run } = installing([andThen(command)]);
  const result = await run('--verify', PURE, '--repairs', '0');
  expect([result.exit, await setupRuns(json, result.job)]).toEqual([0, runs]);
});

test.each([
  ['leaves files', 'touch node_modules/extra x.cache; mkdir empty', 0],
  ['tampers with a dependency', 'echo evil > node_modules/lib', 1],
  ['changes tracked files', 'echo evil > .gitignore; touch stray', 0],
])('a job whose verifier %s cannot affect the next', async (_, command, runs) => {
  const { agy, json, run } = installing([NEW]);
  await run('--verify', command, '--repairs', '0');
  agy.script({ turns: [{ steps: [{ read: 'a.txt' }, { read: 'node_modules/lib' }, { write: { 'b.txt': '' } }] }] });
  const next = await run('--verify', `${PURE} && test ! -e stray && grep old a.txt`);
  const [first, second] = agy.calls();
  expect([next.exit, second.cwd, await setupRuns(json, next.job)]).toEqual([0, first.cwd, runs]);
  expect(second.saw.slice(0, 2).map(({ output }) => output)).toEqual(['old\n', 'pure\n']);
});

test('a build is made again for the candidate, from nothing and without installing again', async () => {
  const { json, run } = installing([NEW]);
  const build = 'npm ci && cp -n a.txt built.cache && mkdir node_modules/made && cp a.txt node_modules/made';
  const flags = ['--setup', build, '--verify', 'cmp a.txt built.cache && cmp a.txt node_modules/made/a.txt'];
  const steps = async () => {
    const { exit, job } = await run(...flags);
    return [exit, ...(await json('logs', job)).log.match(/setup( for the change)?: (npm|cp)/g)];
  };
  expect(await steps()).toEqual([0, 'setup: npm', 'setup: cp', 'setup for the change: cp']);
  expect(await steps()).toEqual([0, 'setup for the change: cp']);
});

test.each(['built.cache', 'node_modules/made'])(
  'broken source is rejected, though its tests read only %s',
  async (out) => {
    const { run } = installing([NEW]);
    const result = await run('--setup', `npm ci && cp a.txt ${out}`, '--verify', `grep old ${out}`, '--repairs', '0');
    expect([result.exit, codes(result)]).toEqual([14, ['verifier_failed', 'base_passes']]);
  },
);

test("a `prepare` script may set the hooks' folder, and the user's repository is unchanged", async () => {
  const scripts = { prepare: 'git config core.hooksPath .githooks' };
  const { repo, run } = project([NEW], { ...FILES, 'package.json': JSON.stringify({ scripts }) });
  const before = repo.read('.git/config');
  const { exit } = await run('--setup', 'npm install --offline --no-audit');
  expect([exit, repo.read('.git/config')]).toEqual([0, before]);
});

test('a build that rewrites what was installed is made with a new install', async () => {
  const { run } = installing([NEW]);
  const flags = ['--setup', 'npm ci && cat a.txt >> node_modules/lib', '--repairs', '0'];
  expect((await run(...flags, '--verify', 'test "$(xargs < node_modules/lib)" = "pure $(cat a.txt)"')).exit).toBe(0);
});

test('a Python manifest has a new time for each build, or uv would install the one that it has cached', async () => {
  const { run } = project([NEW], { ...FILES, 'lib/pyproject.toml': '' });
  const cached = `~/.cache/uv/built-$(node -p "fs.statSync('lib/pyproject.toml').ctimeMs")`;
  const setup = `mkdir -p ~/.cache/uv; built=${cached}; test -e $built || cp a.txt $built; cp $built built.cache`;
  expect((await run('--setup', setup, '--verify', 'cmp a.txt built.cache', '--repairs', '0')).exit).toBe(0);
});

test('a repair starts in the environment of its attempt, and setup that fails goes back with its output', async () => {
  const setup = 'if grep -q bad a.txt; then echo cannot build; exit 3; fi; cp a.txt built.cache';
  const looksAndWrites = (text: string) => ({ steps: [{ read: 'built.cache' }, { write: { 'a.txt': text } }] });
  const { agy, run } = project(['bad', 'wrong', 'new'].map(looksAndWrites), FILES);
  const result = await run('--setup', setup, '--verify', 'grep new built.cache');
  expect(result.attempts.map(codes)).toEqual([['setup_failed'], expect.arrayContaining(['verifier_failed']), []]);
  expect(agy.calls()[1].prompt).toContain('cannot build\n');
  expect(agy.calls().map(({ saw }) => saw[0].output)).toEqual(['old\n', 'old\n', SANDBOX === 'on' ? 'wrong' : 'old\n']);
});

test("what setup makes in a folder that the candidate adds is setup's, and the rest of it the candidate's", async () => {
  const { run } = project([writes({ 'pkg/src': 'new' })], FILES);
  const result = await run(
    '--setup',
    'for f in */src; do cp $f $f.cache || true; done',
    '--verify',
    'grep new pkg/src pkg/src.cache',
  );
  expect(result.attempts).toMatchObject([{ exit: 0, changes: [{ path: 'pkg/src' }] }]);
});

test('an install is reused across source changes, but not across manifest changes', async () => {
  const { json, repo, run } = project([NEW], { ...FILES, 'package.json': '{}' });
  const runs = async () => {
    const { job } = await run('--setup', 'npm install --offline --no-audit');
    return (await json('logs', job)).log.match(/setup( for the change)?: npm/g)?.length ?? 0;
  };
  expect(await runs()).toBe(1);
  repo.commit({ 'src.js': '1' });
  expect(await runs()).toBe(0);
  repo.commit({ 'package.json': '{"name":"x"}' });
  expect(await runs()).toBe(1);
});

test("setup runs again when the user's package settings change", async () => {
  const { agy, json, run } = project([NEW], FILES);
  const runs = async () => setupRuns(json, (await run(...SETUP)).job);
  expect([await runs(), await runs()]).toEqual([1, 0]);
  writeFiles(agy.env.HOME, { '.npmrc': 'omit=dev\n' });
  expect([await runs(), await runs()]).toEqual([1, 0]);
});

test('setup that may read git runs again for a new commit or tag, but not for the same uncommitted work', async () => {
  const { json, repo, run } = project([NEW], FILES);
  const runs = async () => setupRuns(json, (await run(...SETUP)).job);
  await runs();
  repo.commit();
  expect(await runs()).toBe(1);
  repo.git('tag', 'v2');
  expect(await runs()).toBe(1);
  repo.write({ 'draft.txt': '' });
  expect(await runs()).toBe(1);
  await setTimeout(1000);
  expect(await runs()).toBe(0);
});

test("a job with other setup does not undo the first one's, and a reused setup repeats its note", async () => {
  const { json, run } = project([NEW], FILES);
  const setup = ['--setup', 'mkdir deps; echo more >> .gitignore'];
  const { notes } = await run(...setup);
  await run();
  const again = await run(...setup);
  expect([await setupRuns(json, again.job), again.notes]).toEqual([0, notes]);
  expect(notes).toContain('Setup changed tracked files, which were put back: .gitignore.');
});

test("an edit to setup's output is explained", async () => {
  const { run } = project([writes({ 'a.txt': 'new', 'deps/lib': 'mine' })], FILES);
  expect((await run(...SETUP, '--repairs', '0')).reasons).toMatchObject([
    { path: 'deps/lib', message: expect.stringContaining('is made by setup') },
  ]);
});

test('a file to copy may come or go between the runs of a job', async () => {
  const { json, repo, run } = project([NEW], FILES);
  const { job, exit } = await run('--copy', '.env', '--setup', 'cat .env');
  repo.write({ '.env': 'A=1' });
  expect([exit, await json('resume', job)]).toMatchObject([
    2,
    { exit: 0, notes: expect.not.arrayContaining([expect.stringMatching(/^copy/)]) },
  ]);
  repo.write({ '.env': null });
  expect(codes(await json('continue', job, 'more'))).toEqual(['setup_failed', 'file_not_copied']);
});

test('a job may add files to a folder that setup made, and leaves nothing else there', async () => {
  const added = {
    steps: [{ write: { 'logs/.keep': '', 'conf/more/new': '' } }, { shell: 'touch conf/more/x.cache', force: true }],
  };
  const { agy, json, run } = project([added], FILES);
  const setup = ['--setup', 'mkdir -p conf logs; touch conf/.env conf/made', '--repairs', '0'];
  const listing = async () => {
    const { job, exit, attempts } = await run(...setup, '--verify', 'find conf logs | sort | xargs');
    return [exit, attempts[0].changes.length, attempts[0].verifiers[0].output, await setupRuns(json, job)];
  };
  expect(await listing()).toEqual([0, 2, 'conf conf/.env conf/made conf/more conf/more/new logs logs/.keep\n', 1]);
  agy.script({ turns: [andThen('rmdir logs')] });
  expect(await listing()).toEqual([0, 1, 'conf conf/.env conf/made logs\n', 0]);
});

test("an install that runs the project's own scripts is run again for any change", async () => {
  const { run } = project([NEW], { ...FILES, 'package.json': '{"scripts": {"prepare": "cp -n a.txt built.cache"}}' });
  expect((await run('--setup', 'npm install --offline --no-audit', '--verify', 'cmp a.txt built.cache')).exit).toBe(0);
});

test('a verifier may leave the worktree read-only', async () => {
  const { run } = project([NEW], FILES);
  expect((await run('--verify', 'chmod 555 .')).exit).toBe(0);
  expect((await run('--verify', 'touch x.cache')).exit).toBe(0);
});

test('setup that may read the source runs again when the source changes', async () => {
  const { repo, run } = project([writes({ 'b.txt': '' })], FILES);
  const flags = ['--setup', 'cp a.txt built.cache', '--verify', 'cmp a.txt built.cache'];
  await run(...flags);
  repo.write({ 'a.txt': 'later\n' });
  expect((await run(...flags)).exit).toBe(0);
});

test('failed setup exits 2 with its output, before agy starts', async () => {
  const { agy, run } = project([NEW]);
  const result = await run('--setup', 'echo no registry; exit 7');
  expect([result.exit, result.reasons[0].message, agy.calls()]).toEqual([
    2,
    expect.stringContaining('no registry'),
    [],
  ]);
});

test("setup's own changes are not the worker's", async () => {
  const result = await project([NEW], FILES).run(
    '--setup',
    'touch lock; echo x >> .gitignore',
    '--only',
    'a.txt',
    '--verify',
    'test -e lock',
  );
  expect(result.attempts).toMatchObject([{ exit: 0, changes: [{ path: 'a.txt' }] }]);
});

test('a workspace link to the checkout is refused', async () => {
  const { repo, run } = project([NEW], FILES);
  expect(await run('--setup', `mkdir deps; ln -s ${repo.root} deps/app`)).toMatchObject({
    exit: 2,
    reasons: [{ path: 'deps/app' }],
  });
});

test('copy brings an ignored file to that job alone', async () => {
  const { repo, run } = project([NEW], FILES);
  repo.write({ '.env': 'K=1' });
  expect((await run('--copy', '.env', '--verify', 'grep K .env')).exit).toBe(0);
  expect((await run('--verify', 'test ! -e .env')).exit).toBe(0);
  expect(codes(await run('--copy', '../x'))).toEqual(['bad_copy']);
});

test('.worktreeinclude brings the files that it matches and that the base leaves out', async () => {
  const { repo, run } = project([NEW], { ...FILES, '.worktreeinclude': '*.cache\n*.pem\n*.txt\n' });
  repo.write({ 'conf/a.cache': '1', 'key.pem': '1', '.env': '1', 'node_modules/x/a.cache': '1' });
  const result = await run('--verify', 'ls conf/a.cache key.pem && test ! -e .env && test ! -e node_modules');
  expect(result.attempts).toMatchObject([{ exit: 0, changes: [{ path: 'a.txt' }] }]);
});

describe('submodules and LFS', () => {
  const withSubmodule = (turns) => {
    const made = project(turns, FILES);
    made.repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', createRepo({ lib: 'lib\n' }).root, 'sub');
    made.repo.commit();
    return made;
  };

  test('a submodule is provided, and an edit inside it is rejected', async () => {
    const { agy, json, run } = withSubmodule([NEW]);
    expect((await run('--verify', 'grep lib sub/lib')).exit).toBe(0);
    agy.script({ turns: [writes({ 'sub/lib': 'edited' })] });
    const result = await run('--repairs', '0');
    expect(codes(result)).toEqual(['submodule_edit']);
    expect((await json('discard', result.job)).exit).toBe(0);
  });

  test('a missing submodule is named before agy starts', async () => {
    const { agy, repo, run } = withSubmodule([NEW]);
    repo.git('submodule', 'deinit', '--force', 'sub');
    expect([codes(await run()), agy.calls()]).toEqual([['submodule_missing'], []]);
  });

  const LFS = { ...FILES, '.gitattributes': '*.bin filter=lfs\n' };
  const hasLfs = process.env.CI || execFileSync('sh', ['-c', 'command -v git-lfs || true']).length > 0;

  test('LFS without its filter is named before agy starts', async () => {
    expect(codes(await project([NEW], { ...LFS, 'x.bin': 'pointer' }).run())).toEqual(['lfs_missing']);
  });

  test.skipIf(!hasLfs)('LFS files are provided, stored and applied', async () => {
    const { json, repo, run } = project([writes({ 'y.bin': 'made' })], LFS);
    repo.git('lfs', 'install', '--local');
    repo.commit({ 'x.bin': 'large' });
    const { job, exit, tree } = await run(
      '--verify',
      'grep large x.bin && grep made y.bin && git diff --check && git cat-file --filters HEAD:x.bin | grep large',
    );
    expect([exit, repo.git('show', `${tree}:y.bin`)]).toEqual([0, expect.stringContaining('git-lfs')]);
    await json('apply', job);
    expect(repo.read('y.bin')).toBe('made');
  });
});
