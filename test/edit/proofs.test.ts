import { expect, test } from 'vitest';
import { Mode } from '../../base/git/change.ts';
import type { Bench } from '../../src/edit/bench.ts';
import { proveFix } from '../../src/edit/proofs.ts';
import { codes } from '../support/cli.ts';
import { project, writes } from '../support/job.ts';
import { tempDir, writeFiles } from '../support/repo.ts';

const asserts = (expression: string) => `require('assert').ok(require('../lib.js')${expression});\n`;
const FILES = { 'lib.js': 'exports.one = 1; exports.two = 3;\n', 'test/one.test.js': asserts('.one === 1') };
const FIXED = { 'lib.js': 'exports.one = 1; exports.two = 2;\n' };
const VERIFY = ['--repairs', '0', '--verify', 'for file in test/*.test.js; do node $file || exit 1; done'];

test.each([
  ['seen', { ...FIXED, 'test/two.test.js': asserts('.two === 2'), 'NOTES.md': 'x' }, []],
  ['seen', { ...FIXED, 'test/deep/two.test.js': 'never();' }, ['not_seen']],
  ['fix', { ...FIXED, 'test/two.test.js': asserts('.two === 2') }, []],
  ['fix', { ...FIXED, 'test/two.test.js': asserts('.two > 0') }, ['fix_unproven']],
  ['fix', FIXED, ['fix_unproven']],
])('--prove %s on %j', async (proof, files, expected) => {
  const { repo, run } = project([writes(files)], FILES);
  const result = await run(...VERIFY, '--prove', proof);
  expect([result.exit, codes(result)]).toEqual([expected.length > 0 ? 14 : 0, expected]);
  expect(repo.git('show', `${result.tree}:lib.js`)).toContain('two = 2');
});

test("a test disabled in a way that no pattern knows is caught by the base's tests", async () => {
  const edits = {
    'lib.js': 'exports.one = 0;',
    'test/shim.js': "require('../lib.js').one = 1;",
    'test/one.test.js': `require('./shim.js');\n${FILES['test/one.test.js']}`,
  };
  const result = await project([writes(edits)], FILES).run(...VERIFY);
  expect([result.exit, codes(result)]).toEqual([15, ['base_checks_fail']]);
});

test('a fix with a test appended to an existing file passes', async () => {
  const { run } = project(
    [writes({ ...FIXED, 'test/one.test.js': asserts('.one === 1') + asserts('.two === 2') })],
    FILES,
  );
  expect((await run(...VERIFY)).exit).toBe(0);
});

test.each(['outside', 'inside'])(
  'holdout tests %s the repository decide, but reach neither worker nor git',
  async (where) => {
    const { agy, repo, run } = project([], FILES);
    const holdout = where === 'inside' ? `${repo.root}/private/holdout` : tempDir();
    const secret = `console.log('canary'); ${asserts('.two === 2')}`;
    writeFiles(holdout, { 'test/secret.test.js': secret });
    const repair = { steps: [{ read: 'test/secret.test.js' }, { write: FIXED }] };
    agy.script({ turns: [writes({ 'lib.js': 'exports.one = 1; exports.two = 4;\n' }), repair] });
    const result = await run(...VERIFY.slice(2), '--holdout', holdout);
    expect(result.attempts.map(codes)).toEqual([['holdout_failed'], []]);
    expect(JSON.stringify([agy.calls().map(({ prompt, saw }) => [prompt, saw]), result])).not.toContain('canary');
    expect(repo.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('canary');
  },
);

test('holdout tests that the verifiers never read prove nothing', async () => {
  const { run } = project([writes(FIXED)], FILES);
  const holdout = tempDir();
  writeFiles(holdout, { 'misplaced.js': asserts('.two === 3') });
  const result = await run(...VERIFY.slice(2), '--holdout', holdout);
  expect([result.exit, result.attempts.map(codes)]).toEqual([14, [['holdout_not_run']]]);
});

const SUITE = `const { test } = require('node:test');\nconst { equal } = require('assert');\nconst lib = require('../lib.js');\ntest('one', () => equal(lib.one, 1));\n`;
const RUNS = "test('two', () => equal(lib.two, 2));\n";
const wrong = (options: string) => `test('wrong', ${options}, () => { equal(lib.two, 5); });\n`;

test.each([
  ['a test that runs, beside one for another platform', RUNS + wrong("{ skip: process.platform !== 'aix' }"), 0, ''],
  ['only a test for another platform', wrong("{ skip: process.platform !== 'aix' }"), 14, ''],
  ['a skipped test, beside one that runs', RUNS + wrong('{ skip: true }'), 14, ''],
  ['a function that nothing calls', `${RUNS}function checkMore() { equal(lib.two, 5); }\n`, 14, ''],
  ['two tests whose output is hidden', RUNS + RUNS.replace("'two'", "'again'"), 0, ' >/dev/null'],
])('--prove seen on an existing file that gains %s', async (_, more, exit, redirect) => {
  const { run } = project([writes({ ...FIXED, 'test/a.test.js': SUITE + more })], {
    ...FILES,
    'test/a.test.js': SUITE,
  });
  const result = await run('--repairs', '0', '--verify', `node test/a.test.js${redirect}`, '--prove', 'seen');
  expect([result.exit, codes(result)]).toEqual([exit, exit ? ['not_seen'] : []]);
});

test.each([
  ['fails without the fix', '== 2', []],
  ['passes without it', '> 0', ['fix_unproven']],
])('--prove fix on an inline Rust test that %s', async (_, check, expected) => {
  const lib = (two: number, tests: string) => `pub fn two() -> u8 { ${two} }\n#[cfg(test)]\nmod tests {\n${tests}\n}\n`;
  const turn = writes({ 'src/lib.rs': lib(2, `#[test]\nfn two() { assert!(super::two() ${check}); }`) });
  // Stands in for cargo: it fails only where the old source meets the strict test.
  const verify = "! { grep -q '{ 3 }' src/lib.rs && grep -q '== 2' src/lib.rs; }";
  const { run } = project([turn], { 'src/lib.rs': lib(3, '') });
  expect(codes(await run('--repairs', '0', '--verify', verify, '--prove', 'fix'))).toEqual(expected);
});

test('a proved fix leaves one line that shows how the base failed', async () => {
  const output = `${'noise\n'.repeat(50)}\u001b[31mImportError: helper\u001b[0m\n\n1 error\n`;
  const runs = [{ command: 'pytest', exit: 2, timed_out: false, output }];
  const bench = { checkout: { freeze: async () => '' }, verifyTree: async () => ({ runs }) } as unknown as Bench;
  const notes: string[] = [];
  await proveFix(bench, [{ path: 'test_a.py', after: { mode: Mode.file, oid: '' } }], (text) => notes.push(text));
  expect(notes).toEqual([expect.stringMatching(/^Proved fix: .*`pytest` exits with 2: ImportError: helper$/)]);
});
