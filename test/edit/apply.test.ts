import { lstatSync, readFileSync, readlinkSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir } from '../support/repo.ts';

const lines = (first: string, last: string) => `${first}\n2\n3\n4\n5\n${last}\n`;
const FILES = { 'a.ts': lines('1', '6'), 'b.ts': 'b\n', 'c.ts': 'c\n', '.gitignore': '*.local\n' };
const BOTH = writes({ 'a.ts': lines('job', '6'), 'b.ts': 'job\n' });

test("it merges with the user's later edits, and leaves their index and other files alone", async () => {
  const { json, repo, run } = project([BOTH], FILES);
  const { job } = await run();
  repo.write({ 'a.ts': lines('1', 'user'), 'c.ts': 'dirty\n' });
  repo.sh('chmod 600 a.ts');
  const index = readFileSync(join(repo.root, '.git/index'));
  expect((await json('apply', job)).exit).toBe(0);
  expect(['a.ts', 'b.ts', 'c.ts'].map(repo.read)).toEqual([lines('job', 'user'), 'job\n', 'dirty\n']);
  expect(lstatSync(join(repo.root, 'a.ts')).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(repo.root, '.git/index'))).toEqual(index);
  expect(await json('apply', job)).toMatchObject({ exit: 0, changes: [] });
});

test('a conflict is named and nothing changes', async () => {
  const { json, repo, run } = project([BOTH], FILES);
  repo.write({ 'a.ts': lines('user', '6') });
  const { job } = await run('--base', 'HEAD');
  expect((await json('apply', job)).reasons.slice(1)).toMatchObject([{ code: 'conflict', path: 'a.ts' }]);
  expect(repo.git('status', '--porcelain', '--ignored')).toBe(' M a.ts');
});

test.each([
  ['an ignored file of the same name', 'new.local', 'echo mine > new.local'],
  ['a link where its folder would be', 'lib/x', `ln -s "$OUTSIDE" lib`],
  ['a folder of the same name', 'lib', 'mkdir lib; echo mine > lib/keep.local'],
])('a new file is refused over %s', async (_, path, script) => {
  const { json, repo, run } = project([writes({ [path]: 'job\n', 'b.ts': 'job\n' })], FILES);
  const { job } = await run();
  repo.sh(`OUTSIDE=${tempDir()}; ${script}`);
  expect((await json('apply', job)).reasons.at(-1)).toMatchObject({ code: 'conflict', path });
  expect(repo.read('b.ts')).toBe('b\n');
});

test('bytes, modes, links and a file that becomes a folder all arrive', async () => {
  const script = `printf 'x \\r\\n\\0\\377' > b.ts; chmod +x a.ts; rm c.ts; mkdir c.ts; ln -s ../a.ts 'c.ts/é "x"'; rm -r d; echo f > d`;
  const changes = {
    'a.ts': 'modified',
    'b.ts': 'modified',
    'c.ts': 'deleted',
    'c.ts/é "x"': 'created',
    'd/e': 'deleted',
    d: 'created',
  };
  const files_changed = Object.entries(changes).map(([path, change]) => ({ path, change }));
  const { json, repo, run } = project([{ steps: [{ shell: script, force: true }], envelope: { files_changed } }], {
    ...FILES,
    'd/e': 'e',
  });
  const { job, tree } = await run();
  expect((await json('apply', job)).exit).toBe(0);
  expect(readlinkSync(join(repo.root, 'c.ts/é "x"'))).toBe('../a.ts');
  expect(repo.sh('git add -A; git write-tree')).toBe(tree);
});

test('a continued job applies over its own earlier attempt', async () => {
  const second = { steps: [{ write: { 'a.ts': lines('again', '6') } }, { delete: 'extra' }] };
  const { json, repo, run } = project([writes({ 'a.ts': lines('job', '6'), extra: 'x' }), second], FILES);
  const { job } = await run();
  await json('apply', job);
  await json('continue', job, 'Again');
  expect((await json('apply', job)).exit).toBe(0);
  expect([repo.read('a.ts'), repo.has('extra')]).toEqual([lines('again', '6'), false]);
});

test('held work needs --approve, and rejected work --unverified', async () => {
  const { json, repo, run } = project([BOTH], FILES);
  const rejected = await run('--verify', 'false', '--repairs', '0');
  expect(codes(await json('apply', rejected.job, '--approve'))).toContain('not_passed');
  const held = await run('--protect', 'b.ts');
  expect((await json('apply', held.job)).exit).toBe(15);
  expect(repo.read('b.ts')).toBe('b\n');
  expect((await json('apply', held.job, '--approve')).exit).toBe(0);
  expect((await json('apply', rejected.job, '--unverified')).exit).toBe(0);
});

test('a job that was applied and then undone is applied again, beside later edits', async () => {
  const { json, repo, run } = project([BOTH], FILES);
  const { job } = await run();
  await json('apply', job);
  repo.write({ 'a.ts': lines('1', 'user') });
  await json('apply', job);
  expect(repo.read('a.ts')).toBe(lines('job', 'user'));
});

test('having been applied in one worktree hides no conflict in another', async () => {
  const { json, repo, run } = project([BOTH], FILES);
  const { job } = await run();
  await json('apply', job);
  const other = tempDir();
  repo.sh(`git worktree add -q --detach ${other}; echo user > ${other}/b.ts`);
  expect((await json('apply', job, '--repo', other)).reasons.at(-1)).toMatchObject({ code: 'conflict', path: 'b.ts' });
});

test("content that a filter strips is not overwritten, and a file's own line endings are kept", async () => {
  const { json, repo, run } = project([BOTH], { ...FILES, '.gitattributes': '* text=auto\nb.ts filter=strip\n' });
  repo.git('config', 'filter.strip.clean', 'sed /LOCAL/d');
  const { job } = await run();
  repo.write({ 'a.ts': FILES['a.ts'].replaceAll('\n', '\r\n'), 'b.ts': 'b\nLOCAL\n' });
  expect((await json('apply', job)).reasons.slice(1)).toMatchObject([{ path: 'b.ts' }]);
  repo.write({ 'b.ts': 'b\n' });
  await json('apply', job);
  expect(repo.read('a.ts')).toBe(lines('job', '6').replaceAll('\n', '\r\n'));
});

test('a job applies to its repository after that has moved', async () => {
  const { options, json, repo, run } = project([BOTH], FILES);
  const { job } = await run();
  options.cwd = join(tempDir(), 'moved');
  renameSync(repo.root, options.cwd);
  expect((await json('apply', job, '--repo', '.')).changes).toHaveLength(2);
});

test('gc keeps an applied job whose change the user has taken back', async () => {
  const { json, repo, run } = project([BOTH], FILES);
  const [first, second] = [await run(), await run()];
  await json('apply', first.job);
  repo.git('checkout', '.');
  expect((await json('gc')).removed).toEqual([]);
  expect((await json('discard', first.job, second.job)).jobs).toHaveLength(2);
});

const LINES = 'a\nb\nc\nd\ne\nf\n';

test.each([
  ['edits elsewhere in the file', 'echo mine >> a.txt', true],
  ['takes it back and edits the file', 'git checkout .; echo mine >> a.txt', false],
  ['deletes the file', 'rm a.txt', false],
  ['writes over it', 'echo mine > a.txt', false],
])('after a user applies a job and %s, gc removes it: %s', async (_, command, removed) => {
  const { json, repo, run } = project([writes({ 'a.txt': LINES.replace('a', 'job') })], { 'a.txt': LINES });
  const { job } = await run();
  await json('apply', job);
  repo.sh(command);
  expect((await json('gc')).removed).toEqual(removed ? [job] : []);
});

test('gc removes a job whose branch the user has merged', async () => {
  const { json, repo, run } = project([BOTH], FILES);
  const [merged] = [await run(), await run()];
  repo.git('merge', merged.branch);
  expect((await json('gc')).removed).toEqual([merged.job]);
});

test.each(['git merge BRANCH', 'git merge --squash BRANCH; git commit -m x'])(
  'after `%s`, a follow-up is applied with its removals',
  async (command) => {
    const { json, repo, run } = project([writes({ 'b.ts': 'job', junk: 'x' }), { steps: [{ delete: 'junk' }] }], FILES);
    const { job, branch } = await run();
    repo.sh(command.replace('BRANCH', branch));
    await json('continue', job, 'Drop it');
    expect((await json('apply', job)).changes).toEqual([{ path: 'junk', change: 'deleted' }]);
  },
);

test('a merged branch can be merged again after a follow-up', async () => {
  const { json, repo, run } = project([writes({ n: '1\n' }), writes({ n: '2\n' })], FILES);
  const { job, branch } = await run();
  repo.git('merge', branch);
  await json('continue', job, 'Again');
  repo.git('merge', '--ff-only', branch);
  expect(repo.read('n')).toBe('2\n');
});

test('applying again brings back an undone part, and never claims lines that the user has rewritten', async () => {
  const { json, repo, run } = project([writes({ 'a.ts': lines('job', 'job') }), writes({ 'b.ts': 'more' })], FILES);
  const { job } = await run();
  await json('apply', job);
  repo.write({ 'a.ts': lines('1', 'job') });
  await json('apply', job);
  expect(repo.read('a.ts')).toBe(lines('job', 'job'));
  repo.write({ 'a.ts': lines('user', 'job') });
  expect(codes(await json('apply', job))).toContain('conflict');
  await json('continue', job, 'More');
  expect(await json('apply', job)).toMatchObject({
    changes: [{ path: 'b.ts' }],
    notes: [expect.stringContaining('a.ts')],
  });
  expect(repo.read('a.ts')).toBe(lines('user', 'job'));
});

test("files are verified and applied under the job's own attributes", async () => {
  const files = { '.gitattributes': '# none\n', 'd/.gitattributes': '*.bat eol=crlf\n', 'old.csv': 'a\n' };
  const edit = writes({ '.gitattributes': '*.csv eol=crlf\n', 'd/new.csv': 'a\n', 'd/new.bat': 'a\n' });
  const { agy, json, repo, run } = project([edit], files);
  const { job, exit } = await run('--verify', 'test $(cat old.csv d/new.* | wc -c) = 9', '--repairs', '0');
  agy.script({ turns: [writes({ other: '' })] });
  expect([exit, (await run('--verify', 'test $(wc -c < old.csv) = 2', '--repairs', '0')).exit]).toEqual([0, 0]);
  await json('apply', job);
  expect(['d/new.csv', 'd/new.bat'].map(repo.read)).toEqual(['a\r\n', 'a\r\n']);
});

test('an attempt that was merged counts before an older one that was applied', async () => {
  const turns = [writes({ 'b.ts': 'job' }), writes({ junk: 'x' }), { steps: [{ delete: 'junk' }] }];
  const { json, repo, run } = project(turns, FILES);
  const { job, branch } = await run();
  await json('apply', job);
  await json('continue', job, 'More');
  repo.sh(`git checkout .; git merge ${branch}`);
  await json('continue', job, 'Drop it');
  expect((await json('apply', job)).changes).toEqual([{ path: 'junk', change: 'deleted' }]);
});
