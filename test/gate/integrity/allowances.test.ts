import { describe } from 'vitest';
import { CHANGED, editor, PASSES, table } from './candidate.ts';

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
