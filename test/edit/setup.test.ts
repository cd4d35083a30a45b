import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { createRepo, writeFiles } from '../support/repo.ts';

const FILES = { 'a.txt': 'old\n', '.gitignore': 'deps\n*.cache\n.env\nnode_modules\n' };
const NEW = writes({ 'a.txt': 'new\n' });
const SETUP = ['--setup', 'mkdir deps && echo pure > deps/lib'];
const PURE = 'test "$(cat deps/*)" = pure && ! ls *.cache && test ! -e empty';
const andThen = (command: string) => ({ steps: [...NEW.steps, { shell: command, force: true }] });
const setupRuns = async (json, job: string) =>
  (await json('logs', job)).log.match(/setup: (mkdir|npm|cp)/g)?.length ?? 0;

test.each([
  ['adds ignored files', 'echo bad > deps/extra; touch x.cache; mkdir empty', 1],
  [
    'edits a dependency and restores its time',
    'cp -p deps/lib /tmp/$$; echo evil > deps/lib; touch -r /tmp/$$ deps/lib; rm /tmp/$$',
    2,
  ],
  ['swaps the folder', 'mv deps x.cache; mkdir deps; echo evil > deps/lib', 2],
])('a worker that %s does not reach the verifiers', async (_, command, runs) => {
  const { json, run } = project([andThen(command)], FILES);
  const result = await run(...SETUP, '--verify', PURE, '--repairs', '0');
  expect([result.exit, await setupRuns(json, result.job)]).toEqual([0, runs]);
});

test.each([
  ['leaves files', 'touch deps/extra x.cache; mkdir empty', 0],
  ['tampers with a dependency', 'echo evil > deps/lib', 1],
  ['changes tracked files', 'echo evil > .gitignore; touch stray', 0],
])('a job whose verifier %s cannot affect the next', async (_, command, runs) => {
  const { agy, json, run } = project([NEW], FILES);
  await run(...SETUP, '--verify', command, '--repairs', '0');
  agy.script({ turns: [{ steps: [{ read: 'a.txt' }, { read: 'deps/lib' }, { write: { 'b.txt': '' } }] }] });
  const next = await run(...SETUP, '--verify', `${PURE} && test ! -e stray && grep old a.txt`);
  const [first, second] = agy.calls();
  expect([next.exit, second.cwd, await setupRuns(json, next.job)]).toEqual([0, first.cwd, runs]);
  expect(second.saw.slice(0, 2).map(({ output }) => output)).toEqual(['old\n', 'pure\n']);
});

test('an install is reused across source changes, but not across manifest changes', async () => {
  const { json, repo, run } = project([NEW], { ...FILES, 'package.json': '{}' });
  const runs = async () => setupRuns(json, (await run('--setup', 'npm install --offline --no-audit')).job);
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
  expect(notes).toEqual(['Setup changed tracked files, which were put back: .gitignore.']);
});

test('a changed file is a whole second newer than what setup made of the base', async () => {
  const { run } = project([andThen('touch a.cache')], FILES);
  const seconds = (path: string) => `Math.floor(fs.statSync("${path}").mtimeMs / 1000)`;
  const isNewer = `node -e 'assert(${seconds('a.txt')} > ${seconds('a.cache')})'`;
  expect((await run('--setup', 'cp a.txt a.cache', '--verify', isNewer, '--repairs', '0')).exit).toBe(0);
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
  expect([exit, await json('resume', job)]).toMatchObject([2, { exit: 0, notes: [] }]);
  repo.write({ '.env': null });
  expect(codes(await json('continue', job, 'more'))).toEqual(['setup_failed']);
});

test('a job may add files to a folder that setup made, and leaves nothing else there', async () => {
  const added = {
    steps: [{ write: { 'logs/.keep': '', 'conf/more/new': '' } }, { shell: 'touch conf/more/x.cache', force: true }],
  };
  const { agy, json, run } = project([added], FILES);
  const setup = ['--setup', 'mkdir conf logs; touch conf/.env conf/made', '--repairs', '0'];
  const listing = async () => {
    const { job, exit, attempts } = await run(...setup, '--verify', 'find conf logs | sort | xargs');
    return [exit, attempts[0].changes.length, attempts[0].verifiers[0].output, await setupRuns(json, job)];
  };
  expect(await listing()).toEqual([0, 2, 'conf conf/.env conf/made conf/more conf/more/new logs logs/.keep\n', 1]);
  agy.script({ turns: [andThen('rmdir logs')] });
  expect(await listing()).toEqual([0, 1, 'conf conf/.env conf/made logs\n', 0]);
});

describe('a build that the install runs by itself', () => {
  const INSTALL = ['--setup', 'npm install --offline --no-audit', '--repairs', '0'];
  const preparing = (prepare: string) => JSON.stringify({ scripts: { prepare } });

  test('is repeated on the candidate, from nothing and without installing again', async () => {
    const { json, run } = project([NEW], { ...FILES, 'package.json': preparing('cp -n a.txt built.cache') });
    expect((await run(...INSTALL, '--verify', 'grep new built.cache')).exit).toBe(0);
    const again = await run(...INSTALL, '--verify', 'grep old built.cache');
    expect([again.exit, await setupRuns(json, again.job)]).toEqual([14, 0]);
  });

  test.each([
    ['needs more than a verifier has', 'touch built.cache; test $npm_command = install && cp a.txt built.cache'],
    ['changes a tracked file', 'cp a.txt built.cache; echo $npm_command >> .gitignore'],
  ])('is left as it was, with a note, if it %s', async (_, prepare) => {
    const { run } = project([NEW], { ...FILES, 'package.json': preparing(prepare) });
    const { exit, notes } = await run(...INSTALL, '--verify', 'grep old built.cache');
    expect([exit, notes[0]]).toEqual([0, expect.stringContaining('fails as a verifier even on the base')]);
  });

  test('waits for the packages that it needs', async () => {
    const packages = {
      'app/package.json': preparing('cp ../core/built.cache .'),
      'core/package.json': preparing('cp ../a.txt built.cache'),
    };
    const setup = ['--setup', 'npm --prefix core run prepare && npm --prefix app run prepare'];
    const { run } = project([NEW], { ...FILES, ...packages });
    expect((await run(...setup, '--verify', 'grep new app/built.cache', '--repairs', '0')).exit).toBe(0);
  });

  test('is among the checks that a job may not change', async () => {
    const edit = writes({ 'package.json': preparing('touch built.cache') });
    const { run } = project([edit], { ...FILES, 'package.json': preparing('cp a.txt built.cache') });
    expect((await run(...INSTALL)).exit).toBe(15);
  });
});

test.each([
  ['', '{}', 2],
  ['', '{"editable": true}', 0],
  ['/lib', '{}', 2],
  ['/vendor', '{}', 0],
])('a Python install of .%s with dir_info %s exits %i', async (folder, info, exit) => {
  const record = `printf '{"url": "file://%s", "dir_info": ${info}}' "$PWD${folder}" > deps/a.dist-info/direct_url.json`;
  const { run } = project([writes({ 'lib/m.py': '' })], FILES);
  expect((await run('--setup', `mkdir -p deps/a.dist-info; ${record}`)).exit).toBe(exit);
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
