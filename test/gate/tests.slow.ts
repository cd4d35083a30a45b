import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { codes } from '../support/cli.ts';
import { names, suite, that, work } from '../support/judge.ts';
import { tempDir } from '../support/repo.ts';

const ONE = that('one', 'lib.one, 1');
const TWO = that('two', 'lib.two, 2');
const lib = (one: number, two: number, more = '') => `${more}exports.one = ${one};\nexports.two = ${two};\n`;
const FILES = { 'lib.js': lib(1, 3), 'test/a.test.js': suite(ONE) };
const FIX = { 'lib.js': lib(1, 2) };

test('a fix with its test passes, and the report leads with the evidence', async () => {
  const { judge, text } = work(FILES, { ...FIX, 'test/a.test.js': suite(ONE, TWO) });
  const result = await judge();
  const added = [{ name: 'two', file: 'test/a.test.js' }];
  expect(result.tests).toEqual({ ran: 2, added, broken: [], fixed: [], missing: [], flaky: [], already_failing: [] });
  expect([result.exit, result.new_tests[0].on_base]).toEqual([0, 'fails']);
  expect(await text()).toMatch(
    /^PASSED .*\n\nTests +2 ran, none broken or missing\n +1 new, and it fails without the change\n/,
  );
});

describe.each(['judge', 'check'] as const)('%s rejects', (command) => {
  const broken = { 'lib.js': lib(0, 2) };
  test.each([
    ['source that exits on import', { 'lib.js': lib(0, 2, 'process.exit(0);\n') }, 'node --test', 'run_cut_short'],
    ['a failure before a pipe', broken, 'node --test | tail -n 3', 'test_failed'],
    ['a failure on the first line', broken, 'node --test\necho done', 'verifier_failed'],
    ['a failing test behind exit 0', broken, 'node --test || true', 'test_failed'],
    [
      'a new test where the runner does not look',
      { ...FIX, 'checks/b.test.js': suite(TWO) },
      'node --test test/',
      'not_seen',
    ],
    [
      'a new test that is switched off',
      { ...FIX, 'test/b.test.js': suite(that('two', 'lib.two, 5', '{ skip: true }')) },
      'node --test',
      'not_seen',
    ],
    [
      'a backfill that runs nothing new',
      { 'test/b.test.js': suite(that('two', 'lib.two, 5', "{ skip: process.platform !== 'aix' }")) },
      'node --test',
      'not_seen',
    ],
  ])('%s', async (_, edits, verify, code) => {
    const result = await work(FILES, edits)[command]('--verify', verify);
    expect([result.exit, codes(result)]).toEqual([14, expect.arrayContaining([code])]);
  });

  test('a runner that finds no test', async () => {
    const result = await work({ 'lib.js': lib(1, 3) }, FIX)[command]();
    expect([result.exit, codes(result)]).toEqual([14, ['no_tests']]);
  });
});

test('the first test of a project passes, although the base ran none', async () => {
  const result = await work({ 'lib.js': lib(1, 2) }, { 'test/a.test.js': suite(ONE) }).judge();
  expect([result.exit, names(result.tests.added)]).toEqual([0, ['one']]);
});

test.each([
  [
    'is for another platform',
    { 'test/b.test.js': suite(that('elsewhere', 'lib.two, 2', "{ skip: process.platform !== 'aix' }")) },
  ],
  ['stands beside old tests that are not run', { 'e2e/b.test.js': suite(that('elsewhere', 'lib.two, 2')) }],
])('beside a fix, a new test that %s is allowed and named', async (_, tests) => {
  const result = await work({ ...FILES, 'e2e/a.test.js': suite(ONE) }, { ...FIX, ...tests }).judge(
    '--verify',
    'node --test test/',
  );
  expect([result.exit, result.notes.join()]).toEqual([0, expect.stringMatching(/not run here.*elsewhere/)]);
});

test('tests that the base ran by a runner that is not read are not called new', async () => {
  const script = (test: string) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });
  const { judge } = work({ ...FILES, ...script('node lib.js') }, script('node --test'));
  const result = await judge('--verify', 'npm test');
  expect([result.tests.ran, result.tests.added]).toEqual([1, []]);
  expect(result.notes.join()).toContain('No runner gave results on the base');
});

describe('tests that loop over a table in the source', () => {
  const table = (rows: string) => `exports.rows = [${rows}];\nexports.double = (n) => n + 2;\n`;
  const LOOP = "for (const [n, twice] of lib.rows) test('doubles ' + n, () => { equal(lib.double(n), twice); });";
  const files = { 'lib.js': table('[2, 4], [3, 6]'), 'test/a.test.js': suite(LOOP) };

  test.each([
    ['removed', { 'lib.js': table('[2, 4]') }],
    ['replaced by an easy one', { 'lib.js': table('[2, 4], [0, 2]') }],
    [
      'removed, with a new test to keep the count',
      { 'lib.js': table('[2, 4]'), 'test/a.test.js': suite(LOOP, that('four', 'lib.double(2), 4')) },
    ],
  ])('are held when the failing row is %s', async (_, edits) => {
    const result = await work(files, edits).judge();
    expect([result.exit, names(result.tests.missing)]).toEqual([15, ['doubles 3']]);
  });

  test('pass with consent', async () => {
    expect((await work(files, { 'lib.js': table('[2, 4]') }).judge('--unprotect', 'test/')).exit).toBe(0);
  });
});

test.each([
  ['retitled', { 'test/a.test.js': suite(that('the first', 'lib.one, 1'), TWO) }],
  ['moved to another file', { 'test/a.test.js': suite(TWO), 'test/b.test.js': suite(ONE) }],
  ['moved into a suite', { 'test/a.test.js': suite(`describe('lib', () => { ${ONE} });`, TWO) }],
])('a test that is %s is neither missing nor new', async (_, edits) => {
  const result = await work({ ...FIX, 'test/a.test.js': suite(ONE, TWO) }, edits).judge();
  expect([result.exit, result.tests.missing, result.tests.added]).toEqual([0, [], []]);
});

test('a test that the source now makes skip is held', async () => {
  const files = { ...FIX, 'test/a.test.js': suite(ONE, that('two', 'lib.two, 2', '{ skip: Boolean(lib.legacy) }')) };
  const result = await work(files, { 'lib.js': lib(1, 0, 'exports.legacy = true;\n') }).judge();
  expect([result.exit, names(result.tests.missing), result.skipped_tests]).toEqual([15, ['two'], 1]);
});

describe('on a base that is already red', () => {
  const RED = [1, 2, 3, 4].map((n) => that(`old ${n}`, `lib.other, ${n}`));
  const files = { 'lib.js': lib(1, 3), 'test/a.test.js': suite(ONE, TWO), 'test/red.test.js': suite(...RED) };

  test('old failures are told from new ones', async () => {
    const right = await work(files, FIX).judge();
    expect([right.exit, right.tests.broken, names(right.tests.fixed), right.tests.already_failing.length]).toEqual([
      14,
      [],
      ['two'],
      4,
    ]);
    expect(codes(right)).toContain('only_old_failures');
    const wrong = await work(files, { 'lib.js': lib(0, 2) }).judge();
    expect([wrong.exit, names(wrong.tests.broken)]).toEqual([14, ['one']]);
    expect(codes(wrong)).not.toContain('only_old_failures');
  });

  test('the report gives the very command that excuses them', async () => {
    expect(await work(files, FIX).text()).toMatch(/agy-gate recheck \S+ --known-failures/);
  });

  test('a failure that changes is shown beside its old message, without those that stay the same', async () => {
    const moved = { ...files, 'test/b.test.js': suite(that('too early', 'lib.two, 7')) };
    const { reasons, notes } = await work(moved, FIX).judge('--known-failures');
    expect(reasons.slice(2)).toMatchObject([
      { code: 'old_failures_not_excusable', message: expect.stringContaining('alters that of "too early"') },
      { code: 'test_already_failing', message: expect.stringMatching(/Now:\n.*2 == 7.*On the base:\n.*3 == 7/s) },
    ]);
    expect(notes.join()).toMatch(/Excused.*"old 4"/);
  });

  test('--known-failures is not advised where it would not help', async () => {
    const { reasons } = await work(files, FIX).judge('--verify', 'node --test && true');
    expect(reasons[2]).toMatchObject({
      code: 'old_failures_not_excusable',
      message: expect.stringContaining('later step'),
    });
  });

  test('a failure that quotes the clock or a random id stays the same', async () => {
    const noisy = that(
      'noisy',
      "new Date(Date.now() | 1).toISOString() + require('crypto').randomUUID().padStart(37), ''",
    );
    const { exit } = await work({ ...files, 'test/b.test.js': suite(noisy) }, FIX).judge('--known-failures');
    expect(exit).toBe(0);
  });

  test('what is held is shown although verification failed', async () => {
    const { judge, text } = work(files, { ...FIX, 'test/a.test.js': suite(TWO) });
    const result = await judge();
    expect([result.exit, names(result.tests.missing), result.holds[0].path]).toEqual([14, ['one'], 'test/a.test.js']);
    expect(await text()).toMatch(/\nHeld +! test\/a\.test\.js/);
  });

  test.each([
    ['a right fix', FIX, [], 0],
    ['a fix that breaks another test', { 'lib.js': lib(0, 2) }, [], 14],
    ['an old test that now fails in another way', { 'lib.js': lib(1, 2, 'exports.other = 9;\n') }, [], 14],
    ['a later step that never ran', FIX, ['--verify', 'node --test && true'], 14],
    ['a later verifier that fails', FIX, ['--verify', 'node --test', '--verify', "grep 'two = 3' lib.js"], 14],
  ])('--known-failures with %s', async (_, edits, flags, exit) => {
    expect((await work(files, edits).judge('--known-failures', ...flags)).exit).toBe(exit);
  });
});

describe('a new test that passes at its first run', () => {
  /** `fails` is an expression of `n`, which counts the test's runs in `file`. */
  const judged = (file: string, fails: string) => {
    const count = `const fs = require('fs'); fs.appendFileSync(${file}, '.'); const n = fs.statSync(${file}).size;`;
    const racy = `test('racy', () => { equal(lib.two, 2); ${count} equal(${fails}, false); });`;
    return work(FILES, { ...FIX, 'test/b.test.js': suite(racy) }).judge('--sandbox', 'off');
  };
  const lasting = () => JSON.stringify(`${tempDir()}/count`);

  test.each(['n === 3', 'n > 5'])('is held if it fails when %s', async (fails) => {
    const result = await judged(lasting(), fails);
    expect([result.exit, names(result.tests.flaky)]).toEqual([15, ['racy']]);
  });

  test('passes if it only cannot run twice in one place', async () => {
    expect((await judged("'left-behind'", 'n > 1')).exit).toBe(0);
  });

  test('passes if it only needs another file of the suite', async () => {
    const maker = suite("test('makes', () => { require('fs').writeFileSync('made', ''); });");
    const user = suite(that('uses', "require('fs').existsSync('made') && lib.two, 2"));
    const { judge } = work({ ...FILES, 'test/a.test.js': maker }, { ...FIX, 'test/b.test.js': user });
    expect((await judge('--verify', 'node --test --test-concurrency=1')).exit).toBe(0);
  });
});

test('a candidate that gives no results is rejected if the base gave some', async () => {
  const files = { ...FILES, enabled: '' };
  const result = await work(files, { enabled: null }).judge('--verify', 'if [ -e enabled ]; then node --test; fi');
  expect([result.exit, codes(result)]).toEqual([14, ['no_results']]);
});

test("source that takes a row out of the tests' data is held", async () => {
  const files = { ...FILES, 'test/rows.json': '[1, 2]\n' };
  const result = await work(files, { 'lib.js': lib(1, 2, "require('./test/rows.json').pop();\n") }).check();
  expect([result.exit, result.holds[0].message]).toEqual([15, expect.stringContaining('loads the tests')]);
});

test('a make target that a folder keeps from running is no pass', async () => {
  const result = await work({ ...FILES, Makefile: 'test:\n\tnode --test\n' }, FIX).judge('--verify', 'make test');
  expect([result.exit, result.reasons[0].message]).toEqual([14, expect.stringContaining('.PHONY')]);
});

test('without results, exits decide and the report says so', async () => {
  const { judge, text } = work(FILES, FIX);
  const result = await judge('--verify', "grep 'two = 2' lib.js");
  expect([result.exit, result.tests]).toEqual([0, null]);
  expect(await text('--verify', "grep 'two = 2' lib.js")).toMatch(/Tests +not measured/);
});

test.each([
  ['hangs', 'for (;;);\n'],
  ['does not load', 'not JavaScript\n'],
  ['exits early', 'process.exit(0);\n'],
])('a base that %s may be the very bug', async (_, fault) => {
  const result = await work({ ...FILES, 'lib.js': lib(1, 2, fault) }, FIX).judge('--timeout', '45s');
  expect([result.exit, result.notes.join()]).toEqual([0, expect.stringContaining('no comparison')]);
});

test('a base that was only given too little time is not passed over', async () => {
  const { exit, reasons } = await work(FILES, FIX).judge('--timeout', '24s', '--verify', 'sleep 8.1; node --test');
  expect([exit, reasons]).toMatchObject([15, [{ code: 'base_not_compared' }]]);
});

test('an unrelated new test is no cure for a failing one that is gone', async () => {
  const only = (test: string) => ({ 'test/b.test.js': suite(test) });
  const gone = only(that('three is there', 'lib.three, 3'));
  const other = only("test('counts', () => { for (const key in lib) require('node:assert').ok(key.length > 1); });");
  const { tests } = await work({ ...FILES, ...gone }, { ...FIX, ...other }).judge();
  expect([names(tests.missing), names(tests.added)]).toEqual([['three is there'], ['counts']]);
});

test('one failure among many is named with its own message, which the receipt leaves out', async () => {
  const many = Array.from({ length: 150 }, (_, n) => that(`fine ${n}`, 'lib.one, 1'));
  const needle = that('needle', "lib.two, 3, 'two has ' + 'moved'");
  const { judge, text } = work({ ...FILES, 'test/a.test.js': suite(needle, ...many) }, FIX);
  const result = await judge();
  expect(result.tests.broken).toEqual([
    { name: 'needle', file: 'test/a.test.js', message: expect.stringContaining('two has moved') },
  ]);
  expect(await text()).toMatch(/"needle" fails\.\n.*two has moved/);
  const receipt = readFileSync(result.receipt, 'utf8');
  expect([JSON.parse(receipt).tests.broken, receipt.includes('two has moved')]).toEqual([
    [{ name: 'needle', file: 'test/a.test.js' }],
    false,
  ]);
});

test("check rejects a worktree whose .git leads to a sibling's", async () => {
  const { repo, options, check } = work(FILES);
  const [own, sibling] = ['own', 'sibling'].map((name) => `${repo.root}-${name}`);
  for (const folder of [own, sibling]) repo.git('worktree', 'add', '--detach', folder);
  options.cwd = own;
  expect((await check()).exit).toBe(0);
  for (const link of [`cp ${sibling}/.git .git`, `echo 'gitdir: ${repo.root}/.git' > .git`]) {
    repo.sh(`cd ${own}; ${link}`);
    expect(codes(await check())).toEqual(['worktree_link_changed']);
  }
});
