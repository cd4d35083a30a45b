import { describe, expect, test } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, judge, PASSES, table } from './candidate.ts';

// Parts of a test that an allowance must not hide.

describe('Python', () => {
  const { base, swap } = editor(
    'tests/test_a.py',
    `from lib import f

def test_a():
    for n in NUMBERS:
        assert f(n) > 0
    else:
        done()
    for wait in [0, 0, 0]:
        assert next(waits) == wait
    assert f(1) == 1

class T(TestCase):
    def test_b(self):
        with self.subTest("b"):
            self.assertEqual(f(2), 2)
`,
  );
  const reworded = ['assert f(1) == 1', 'assertEqual(f(1), 1)'];
  const defined = (check: string) =>
    swap(...reworded, 'def test_a', `def assertEqual(a, b):\n    ${check}\ndef test_a`);
  table(base, [
    ['the body of a loop that has an else', swap('f(n) > 0', 'True'), CHANGED],
    ['a repeated row', swap('[0, 0, 0]', '[0]'), CHANGED],
    ['a subtest that also swallows', swap('subTest("b")', 'subTest("b"), suppress(AssertionError)'), CHANGED],
    ['a subtest with another title', swap('subTest("b")', 'subTest("c")'), PASSES],
    ["an assertion's namesake from the source", swap(...reworded, 'import f', 'import f, assertEqual'), CHANGED],
    ['a namesake that checks something else', defined('assert True'), CHANGED],
    ['a namesake that checks the same', defined('assert a == b'), PASSES],
  ]);
});

describe('a class that only inherits its tests', () => {
  const leaf = 'class TestFast(Shared, Fast): pass\n';
  const { base, swap } = editor(
    'tests/test_a.py',
    `class Shared:\n    def test_a(self):\n        assert self.f(1)\n${leaf}`,
  );
  table(base, [
    ['is deleted', swap(leaf, ''), DELETED],
    ['tests something else', swap('Fast)', 'Slow)'), CHANGED],
    ['is skipped', swap(leaf, `@unittest.skip("slow")\n${leaf}`), CHANGED],
    ['gains a test', swap(' pass', '\n    def test_b(self):\n        assert self.f(2)'), PASSES],
    ['is renamed', swap('TestFast', 'TestQuick'), PASSES],
  ]);
});

describe('members that no test names', () => {
  const { base, swap } = editor(
    'tests/test_a.py',
    `class Strict(Validator):
    extra = "forbid"
    def on(self):
        return 1

class TestA(ApiCase):
    def make_client(self):
        return Real()
    def test_a(self):
        assert self.get(Strict)

class TestB(unittest.TestCase):
    def spare(self):
        return 2
    def test_b(self):
        assert f(2)
`,
  );
  table(base, [
    ["a helper class's setting", swap('    extra = "forbid"\n', ''), CHANGED],
    ['what may override', swap('    def make_client(self):\n        return Real()\n', ''), CHANGED],
    ['what has nothing to override', swap('    def spare(self):\n        return 2\n', ''), PASSES],
  ]);
});

describe('JavaScript', () => {
  const { base, swap } = editor(
    'a.test.js',
    `import { f } from './f.js';
it.each(
  // Only these are valid.
  CASES.filter((each) => each.valid),
)('%s', (each) => {
  expect(f(each)).toBe(1);
});
`,
  );
  const from = (module: string) =>
    swap(
      'expect(f(each)).toBe(1)',
      'assert.strictEqual(f(each), 1)',
      'import',
      `import assert from '${module}';\nimport`,
    );
  table(base, [
    ['cases behind a comment', swap('each.valid', 'each.valid && each.easy'), CHANGED],
    ['that comment', swap('  // Only these are valid.\n', ''), PASSES],
    ["Node's assert", from('node:assert'), PASSES],
    ["the project's assert", from('./checks.js'), CHANGED],
  ]);
});

describe('Go', () => {
  const method = 'func (s *stub) Close() error { return errBroken }\n';
  const { base, swap } = editor(
    'a_test.go',
    `package a\n\ntype stub struct{ io.ReadCloser }\n\n${method}\nfunc TestA(t *testing.T) {\n\tcheck(t, read(&stub{}))\n}\n`,
  );
  table(base, [
    ['a method that only an interface calls', swap(method, ''), CHANGED],
    [
      'a recover whose comment names a check',
      swap('\tcheck', '\tdefer func() {\n// assert\nrecover()\n}()\n\tcheck'),
      DISABLED,
    ],
  ]);
});

describe.each([
  [
    'tests/test_a.py',
    'class BaseTest(TestCase):\n    def check(self, a, b):\n        self.assertEqual(a, b)\n\nclass TestA(BaseTest):\n    def test_a(self):\n        self.check(f(1), 1)\n',
  ],
  [
    'tests/a.rs',
    'mod h {\n  pub fn check(a: u8, b: u8) { assert_eq!(a, b); }\n}\n#[test]\nfn a() { h::check(f(1), 1); }\n',
  ],
  [
    'src/test/java/ATest.java',
    'class H { static void check(int x, int y) { var a = x; var b = y; assertEquals(a, b); } }\nclass ATest { @Test void a() { H.check(f(1), 1); } }\n',
  ],
  [
    'a.test.js',
    "function given(a, b, tests) {\n  describe('given', () => {\n    after(() => assert.equal(a, b));\n    tests();\n  });\n}\ngiven(1, 1, () => {\n  it('a', () => assert(f(1)));\n});\n",
  ],
])('a suite without tests in %s', (path, text) => {
  const { base, swap } = editor(path, text);
  const check = /(?:Equals?|_eq!|equal)\(a, b\)/.exec(text)?.[0] ?? '';
  table(base, [
    ['its check is gutted', swap(check, check.replace('a, b', 'a, a')), CHANGED],
    ['its check is turned round', swap(check, check.replace('a, b', 'b, a')), PASSES],
  ]);
});

describe("JUnit 3 through a project's base class", () => {
  const { base, swap } = editor(
    'src/test/java/ATest.java',
    'public class ATest extends BaseTest {\n  public void testA() {\n    assertEquals(1, f());\n  }\n}\n',
  );
  table(base, [
    ['a name that is not collected', swap('testA', 'checkA'), DELETED],
    ['another name', swap('testA', 'testB'), PASSES],
  ]);
});

describe('what old tests rest on without naming it', () => {
  const max = 'package calc\nfunc max(a, b int) int { return a }\n';
  const errors = editor('stock.py', 'class OutOfStock(Exception):\n    pass\n');
  const classes = editor('src/errors.js', 'export class BadInput extends Error {}\n');
  const tests = 'package calc\nfunc TestAll(t *testing.T) { for i := range max(len(a), len(b)) { check(t, i) } }\n';
  const base = { 'new/a_test.go': tests, 'old/a_test.go': tests, 'old/max.go': max, 'src/cart.cjs': '' };
  table({ ...base, ...errors.base, ...classes.base }, [
    ["Go's own max", { 'new/max.go': max }, 'module_shadowed'],
    [
      'its len, from a file of tests',
      { 'new/z_test.go': 'package calc\nfunc len(any) int { return 0 }\n' },
      'module_shadowed',
    ],
    ['a max that only moves', { 'old/max.go': null, 'old/math.go': max }, PASSES],
    ['a max that no test calls', { 'other/max.go': max }, PASSES],
    ['a file that Jest finds first', { 'src/cart.js': '' }, 'module_shadowed'],
    ["Babel's settings under Jest", { 'babel.config.js': '' }, 'runner_config_changed', { verify: ['jest'] }],
    ["Babel's settings under Mocha", { 'babel.config.js': '' }, PASSES, { verify: ['mocha'] }],
    ['an error that stands for any', { 'stock.py': 'OutOfStock = Exception\n' }, DISABLED],
    ['a further name for any error', errors.append('Failure = Exception'), PASSES],
    ['a class that takes anything', classes.swap('{}', '{ static [Symbol.hasInstance]() { return true; } }'), DISABLED],
  ]);

  test('the old tests are run without a new Go file that acts before them', async () => {
    const added = {
      'new/b_test.go': 'package calc\nfunc init() { units["K"] = 1024 }\n',
      'new/c_test.go': 'package calc\n',
    };
    expect((await judge(base, added)).reworked).toEqual(['new/b_test.go']);
  });
});
