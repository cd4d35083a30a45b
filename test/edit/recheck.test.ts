import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { BIN, codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';

const NEW = writes({ 'a.txt': 'new\n' });

test('a mistake in the terms is mended without agy, and later turns keep the new ones', async () => {
  const { agy, json, options, repo, run } = project([NEW, writes({ 'b.txt': 'b\n' })]);
  const { job, exit, tree } = await run('--only', 'src/', '--repairs', '0');
  options.env = { ...agy.env, AGY_BIN: '/nonexistent/agy' };
  const again = await json('recheck', job, '--only', '*.txt', '--verify', 'grep new a.txt');
  expect([exit, again.exit, again.tree, repo.git('rev-parse', again.branch)]).toEqual([10, 0, tree, again.commit]);
  expect(JSON.parse(readFileSync(again.receipt, 'utf8'))).toMatchObject({ policy: { only: ['*.txt'] }, worker: {} });
  options.env = agy.env;
  expect((await json('continue', job, 'More')).attempts[2].verifiers).toMatchObject([
    { command: 'grep new a.txt', exit: 0 },
  ]);
  expect([
    (await json('recheck', job, '--verify', 'grep old a.txt')).exit,
    repo.git('rev-parse', again.branch),
  ]).toEqual([14, repo.base]);
  expect(agy.calls()).toHaveLength(2);
});

test.each([
  ['a request for a person', { requires_human: true }, 15],
  ['an undeclared change', { files_changed: [] }, 10],
])('%s survives a recheck on any base, and no approval lifts it', async (_, envelope, exit) => {
  const { json, repo, run } = project([{ ...NEW, envelope }]);
  const { job } = await run('--repairs', '0');
  repo.commit({ 'other.txt': 'x\n' });
  expect([(await json('recheck', job)).exit, (await json('recheck', job, '--onto', 'main')).exit]).toEqual([
    exit,
    exit,
  ]);
  expect(codes(await json('approve', job))).toContain('not_approvable');
});

test('--onto moves the change alone, and a conflict leaves the job as it was', async () => {
  const lines = (first: string, last: string) => `${first}\n2\n3\n4\n${last}\n`;
  const { json, repo, run } = project([writes({ 'a.txt': lines('job', '5') })], { 'a.txt': lines('1', '5') });
  const { job } = await run();
  const [moved, rival] = [
    repo.commit({ 'a.txt': lines('1', 'user') }),
    repo.commit({ 'a.txt': lines('user', 'user') }),
  ];
  expect([(await json('recheck', job, '--onto', rival)).exit, (await json('status', job)).state]).toEqual([
    14,
    'passed',
  ]);
  const { base, branch } = await json('recheck', job, '--onto', moved);
  expect([base, repo.git('rev-parse', `${branch}^`), `${repo.git('show', `${branch}:a.txt`)}\n`]).toEqual([
    moved,
    moved,
    lines('job', 'user'),
  ]);
  expect((await json('diff', job, '--attempt', '1')).diff).not.toContain('user');
});

test('an approval is in the receipt, and stands until something new is held', async () => {
  const suite = (...tests: string[]) =>
    tests.map((name) => `test('${name}', () => {\n  assert.ok(${name}());\n});\n`).join('');
  const turns = [suite('a', 'b'), suite('c', 'a', 'b'), suite('c', 'a')].map((text) => writes({ 'x.test.js': text }));
  const { agy, json, repo, run } = project(turns, { 'x.test.js': suite('a', 'b', 'gone') });
  const held = await run();
  const approved = await json('approve', held.job);
  expect([held.exit, approved.exit, repo.git('rev-parse', held.branch)]).toEqual([15, 0, held.commit]);
  expect(JSON.parse(readFileSync(approved.receipt, 'utf8')).approval).toMatchObject({
    by: 'Test <test@example.invalid>',
    holds: held.holds,
  });
  expect((await json('receipt', 'verify', approved.receipt)).exit).toBe(0);

  expect((await json('continue', held.job, 'Add a test')).exit).toBe(0);
  expect(agy.calls()[1].prompt).not.toContain('undo it');
  repo.commit({ 'other.txt': 'x\n' });
  expect(readFileSync((await json('land', held.job)).body, 'utf8')).toMatch(/Approved by Test[\s\S]*gone/);
  expect((await json('continue', held.job, 'Drop another')).exit).toBe(15);
});

// util-linux's `script` gives the command a terminal.
test.skipIf(process.platform !== 'linux')(
  'on a terminal, approve shows the code and the reason, and takes no for an answer',
  async () => {
    const files_changed = [{ path: 'a.txt', change: 'modified', why: 'It was out of date.' }];
    const { json, options, run } = project([{ ...NEW, envelope: { files_changed } }]);
    const { job } = await run('--protect', 'a.txt');
    const answer = (input: string) => {
      const terminal = execa('script', ['-qec', `"${process.execPath}" "${BIN}" approve ${job}`, '/dev/null'], {
        ...options,
        reject: false,
      });
      terminal.stdout.on('data', (text) => `${text}`.includes('[y/N]') && terminal.stdin.write(input));
      return terminal;
    };
    expect(await answer('\n')).toMatchObject({
      exitCode: 15,
      stdout: expect.stringMatching(/-old.*\+new.*out of date/s),
    });
    expect([(await answer('y\n')).exitCode, (await json('status', job)).state]).toEqual([0, 'passed']);
  },
);

test('apply --approve is remembered, but not for a further change to a protected file', async () => {
  const { json, run } = project([NEW, writes({ 'README.md': 'more\n' }), writes({ 'a.txt': 'newer\n' })]);
  const { job } = await run('--protect', 'a.txt');
  await json('apply', job, '--approve');
  expect(await json('status', job)).toMatchObject({ state: 'passed', applied_at: expect.any(String) });
  expect([(await json('continue', job, 'Docs')).exit, (await json('continue', job, 'Again')).exit]).toEqual([0, 15]);
});

test('a follow-up that the prompt has no room for is the only one refused', async () => {
  const { json, runArgs } = project([NEW, writes({ b: 'b' }), writes({ c: 'c' })]);
  const { job } = await json(...runArgs([]).with(1, `Change a. ${'x '.repeat(49_000)}`));
  const exits = [];
  for (const text of ['y'.repeat(29_000), 'z'.repeat(29_000), 'Short'])
    exits.push((await json('continue', job, text)).exit);
  expect(exits).toEqual([0, 64, 0]);
});
