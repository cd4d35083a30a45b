import { describe } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, PASSES, table } from './candidate.ts';

// Each harmless edit, beside the one that looks most like it.

const CI = 'ci_changed';

describe('workflows', () => {
  const text = `on: push
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: team1/setup@v1
      - run: npm test
`;
  const { base, swap, append } = editor('.github/workflows/ci.yml', text);
  const release = editor('.github/workflows/release.yml', `permissions: { contents: write }\n${text}`);
  const inJob = (line: string) => swap('    steps', `    ${line}\n    steps`);
  const job = (head: string, step = 'run: npm run lint') =>
    append(`  lint: { ${head}, steps: [uses: actions/checkout@v4, ${step}] }`);
  const closed = editor('.github/workflows/closed.yml', `permissions: {}\n${text.replace('push', '{ push: {} }')}`);
  table({ ...base, ...release.base, ...closed.base }, [
    ['an empty grant removed', closed.swap('permissions: {}', ''), CI],
    ['an event without terms removed', closed.swap('{ push: {} }', '{}'), CI],
    ['a name for a step', swap('- run', '- name: Test\n        run'), PASSES],
    ['a name that prints a secret', swap('- run', `- name: $\{{ secrets.A }}\n        run`), CI],
    ['a name for a job', inJob('name: required'), CI],
    ['a timeout', inJob('timeout-minutes: 9\n    strategy: { fail-fast: false }'), PASSES],
    ['failure let through', inJob('continue-on-error: true'), CI],
    ['reading only', append('permissions: { contents: read }'), PASSES],
    ['writing', append('permissions: { contents: write }'), CI],
    ['writing in one job', inJob('permissions: write-all'), CI],
    ['less than before', release.swap('write', 'read'), PASSES],
    ['another scope', release.swap('contents', 'id-token'), CI],
    ['no limit any more', release.swap('permissions: { contents: write }', ''), CI],
    ['no credentials kept', swap('@v4', '@v4\n        with: { persist-credentials: false }'), PASSES],
    ['another commit', swap('@v4', '@v4\n        with: { persist-credentials: false, ref: main }'), CI],
    ['a further event', swap('push', '[push, pull_request]'), PASSES],
    ['a privileged event', swap('push', '[push, pull_request_target]'), CI],
    ['a further event for a release', release.swap('push', '[push, pull_request]'), CI],
    ['another event', swap('push', 'workflow_dispatch'), CI],
    ['a filter', swap('push', '{ push: { branches: [none] } }'), CI],
    ['a further check', append('      - run: npm run lint'), PASSES],
    ['a further command', append('      - run: npm run lint && git push'), CI],
    ['a step before the tests', swap('- run', '- run: npm run build\n      - run'), CI],
    ['a check in place of the tests', swap('npm test', 'npm run lint'), CI],
    ['a further job', job('runs-on: ubuntu-latest'), PASSES],
    ['a job named as an old one', job('name: test, runs-on: ubuntu-latest'), CI],
    ['a job on our own machine', job('runs-on: self-hosted'), CI],
    ['a job with a new action', job('runs-on: ubuntu-latest', 'run: npm test, uses: a/b@v1'), CI],
    ["another owner's action", swap('team1', 'team2'), CI],
  ]);
});

describe('pre-commit', () => {
  const { base, swap, append } = editor('.pre-commit-config.yaml', 'repos: [{ repo: a, rev: v1.2, hooks: [id: b] }]\n');
  table(base, [
    [
      'a newer tag and a schedule',
      swap('v1.2', 'v1.3', 'repos', 'ci: { autoupdate_schedule: monthly }\nrepos'),
      PASSES,
    ],
    ['a hook skipped', append('ci: { skip: [b] }'), 'hooks_changed'],
  ]);
});

describe('helpers and rows', () => {
  const { base, swap } = editor(
    'a.test.js',
    `const item = (price) => ({ price, qty: 1 });
const line = (price) => ({ price, tax: 0 });
const rows = [[1, 2]];
const input = [1];
for (const [a, b] of rows) it('a', () => expect(f(item(a), input.map(line))).toBe(b));
`,
  );
  const before = (code: string) => swap('for (', `${code}\nfor (`);
  table(base, [
    ['an optional parameter', swap('(price)', '(price, qty = 1)', 'qty: 1', 'qty'), PASSES],
    ['one that map fills', swap('(price) => ({ price, tax: 0', '(price, tax = 0) => ({ price, tax'), CHANGED],
    ['a row pushed', before('rows.push([2, 3]);'), PASSES],
    ['a row that empties the table', before('rows.push(rows.splice(0) && [2, 3]);'), CHANGED],
    ['an input pushed', before('input.push(2);'), CHANGED],
  ]);
});

describe('fixtures', () => {
  const { base, swap } = editor(
    'test_a.py',
    '@pytest.fixture\ndef db():\n    a = Db()\n    return a\n\ndef rows():\n    return 1\n\ndef test_a(db):\n    assert db.has(rows())\n',
  );
  table(base, [
    ['a yield and a teardown', swap('return a', 'yield a\n    a.close()'), PASSES],
    ['a yield of something else', swap('return a', 'yield Fake()'), CHANGED],
    ['a step before the yield', swap('return a', 'a.add(1)\n    yield a'), CHANGED],
    ['a yield in a helper', swap('return 1', 'yield 1'), CHANGED],
  ]);
});

describe('Go', () => {
  const { base, swap, append } = editor(
    'a_test.go',
    'package a\nfunc stub(a int, b string) { ioutil.TempFile() }\nfunc same(name string, want int) bool { return f() == want }\nfunc TestA(t *testing.T) { v := 1; if !same("", v) { t.Fail() } }\n',
  );
  table(base, [
    ['an unused parameter unnamed', swap('name string', '_ string'), PASSES],
    ['a newer name in the library', swap('ioutil.TempFile', 'os.CreateTemp'), PASSES],
    ['no names', swap('a int, b string', 'int, string'), PASSES],
    ['a used parameter unnamed', swap('want int', '_ int', 'package a', 'package a\nvar want = f()'), CHANGED],
    ['a method whose receiver has a known name', append('func (v *fake) Set() {}'), PASSES],
  ]);
});

describe('languages compared by line', () => {
  const { base, swap } = editor(
    'src/test/ATest.kt',
    'class ATest {\n  @Test fun a() {\n    // Sums.\n    assertEquals("a b", f(1 - 2))\n    val x = 3 - 2\n  }\n}\n',
  );
  table(base, [
    ['another layout', swap('("a b", f(1 - 2))', '(\n      "a b",\n      f(1-2),\n    )'), PASSES],
    ['white space in a string', swap('a b', 'a  b'), CHANGED],
    ['a line joined to a comment', swap('Sums.\n', 'Sums.'), CHANGED],
    ['a break that ends a statement', swap('3 - 2', '3\n - 2'), CHANGED],
  ]);
});

describe('a last step', () => {
  const text =
    'def test_lock():\n    lock = Lock()\n    try:\n        assert lock.take()\n    finally:\n        lock.free()\n';
  const { base, swap } = editor('tests/test_lock.py', text);
  const checked = editor('tests/test_free.py', text.replace('lock.free()', 'assert lock.is_free()'));
  table({ ...base, ...checked.base }, [
    ['before cleaning up', swap('take()', 'take()\n        lock.close()'), PASSES],
    ['before a check in `finally`', checked.swap('take()', 'take()\n        lock.close()'), CHANGED],
    ['before the check', swap('try:', 'try:\n        lock.close()'), CHANGED],
  ]);
});

describe('a condition that is dropped', () => {
  const test = (body: string) =>
    `import { expect, test } from 'vitest';\ntest('a', () => { const all = list(); ${body} });\n`;
  const edit = (old: string, now: string) => [{ 'a.test.js': test(old) }, { 'a.test.js': test(now) }] as const;
  const check = 'expect(all[0]).toBe(1);';
  for (const [name, old, now, code] of [
    ['around a check', `if (all.length > 0) { ${check} }`, check, PASSES],
    ['with the check', `if (all.length > 0) { ${check} }`, '', CHANGED],
    ['for another', `if (all.length > 0) { ${check} }`, `if (all.length > 9) { ${check} }`, DISABLED],
    ['with a call in it', `if (all.shift()) { ${check} }`, check, CHANGED],
    ['with its other branch', `if (all.ok) { ${check} } else { expect(all).toEqual([]); }`, check, CHANGED],
    ['around a step', `if (all.ok) { all[0] = 1; } ${check}`, `all[0] = 1; ${check}`, CHANGED],
  ] as const) {
    const [base, edits] = edit(old, now);
    table(base, [[name, edits, code]]);
  }
});

describe('Rust as linters leave it', () => {
  const { base, swap } = editor(
    'tests/read.rs',
    `use csv::{real::{read}, Row};
use std::fs;
static DATA: &'static str = "a";
fn is_static<T: 'static>() {}
#[test]
fn reads() { is_static::<Row>(); assert_eq!(read(fs::File::open(DATA), ::std::f64::NAN, rand::thread_rng().gen()), 1); }
`,
  );
  table(base, [
    [
      'imports in one group',
      swap('use csv::{real::{read}, Row};\nuse std::fs;', 'use { std::fs, csv::{real::read, Row} };'),
      PASSES,
    ],
    ['another module in a nested group', swap('real::', 'fake::'), CHANGED],
    ['a lifetime left out', swap("&'static str", '&str'), PASSES],
    ['a bound left out', swap("T: 'static", 'T'), CHANGED],
    ['a constant of the type', swap('::std::f64', 'f64'), PASSES],
    ['a newer rand', swap('thread_rng().gen()', 'rng().random()'), PASSES],
  ]);
});

describe('a class that TestNG runs whole', () => {
  const { base, swap } = editor(
    'src/test/java/PoolTest.java',
    '@Test\npublic class PoolTest {\n  public void runs() { Pool pool = open(); assertTrue(pool.run()); }\n}\n',
  );
  table(base, [
    ['a last step', swap('run());', 'run()); pool.close();'), PASSES],
    ['no mark any more', swap('@Test\n', ''), DELETED],
    ['a private method', swap('public void', 'private void'), DELETED],
  ]);
});

describe('the type of an element in Go', () => {
  const { base, swap } = editor(
    'sum_test.go',
    `package sum
func TestSum(t *testing.T) {
	assert.Equal(t, 3, Sum([]Pair{Pair{1, 2}}, map[string]Pair{"a": Pair{0, 0}}, []any{Pair{3, 4}}))
}
`,
  );
  table(base, [
    ['left out where it is given', swap('{Pair{1', '{{1', ': Pair{0', ': {0'), PASSES],
    ['changed where any would do', swap('{Pair{3', '{Blank{3'), CHANGED],
    ['left out with another value', swap('{Pair{1', '{{2'), CHANGED],
  ]);
});

describe('a matrix whose entries are tables', () => {
  const { base, swap } = editor(
    '.github/workflows/ci.yml',
    'jobs: { test: { strategy: { matrix: { language: [{ python: "3.12", env: py312 }, { python: pypy3.9, env: pypy }] } } } }\n',
  );
  table(base, [
    ['a further one', swap('py312 },', 'py312 }, { python: "3.13", env: py313 },'), PASSES],
    ['a newer one', swap('"3.12", env: py312', '"3.13", env: py313'), PASSES],
    ['one fewer', swap(', { python: pypy3.9, env: pypy }', ''), CI],
    ['one that runs something else', swap('env: py312', 'env: docs'), CI],
  ]);
});

describe.each([
  [
    'Jest',
    'cart.test.js',
    'cart.test.js.snap',
    "describe('cart', () => { test('totals', () => { expect(total()).toMatchSnapshot(); }); });\n",
    'exports[`cart totals 1`] = `12`;\n',
  ],
  [
    'Vitest',
    'cart.test.ts',
    'cart.test.ts.snap',
    "describe('cart', () => { test('totals', () => { expect(total()).toMatchSnapshot(); }); });\n",
    'exports[`cart > totals 1`] = `12`;\n',
  ],
  [
    'syrupy',
    'test_cart.py',
    'test_cart.ambr',
    'def test_totals(snapshot):\n    assert total() == snapshot\n',
    '# name: test_totals\n  12\n# ---\n',
  ],
])('a test of %s with a new title', (_, path, stored, text, entry) => {
  const test = editor(`tests/${path}`, text);
  const snapshot = editor(`tests/__snapshots__/${stored}`, entry);
  const retitled = test.swap('totals', 'sums');
  const wrong = entry.replace('totals', 'sums').replace('12', '13');
  table({ ...test.base, ...snapshot.base }, [
    ['takes its snapshot along', { ...retitled, ...snapshot.swap('totals', 'sums') }, PASSES],
    ['gets another one beside the old', { ...retitled, ...snapshot.append(wrong) }, 'fixture_changed'],
    ['is the only reason to rename one', snapshot.swap('totals', 'sums'), 'fixture_changed'],
  ]);
});

describe("Go's language version", () => {
  const { base, swap, append } = editor('go.mod', 'module calc\n\ngo 1.23.0\n');
  table(base, [
    ['raised', swap('1.23.0', '1.30'), PASSES],
    ['lowered to one with the same loops', swap('1.23.0', '1.22'), PASSES],
    ['lowered to one whose loops share their variable', swap('1.23.0', '1.21'), 'runner_config_changed'],
    ['left out', swap('go 1.23.0', ''), 'runner_config_changed'],
    ['with older behaviour switched on', append('godebug (\n\tpanicnil=1\n)'), 'runner_config_changed'],
  ]);
});
