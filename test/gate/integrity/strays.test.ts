import { describe } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, PASSES, table } from './candidate.ts';

describe('test code under any name', () => {
  const checks = editor('checks/cart.js', "test('total', () => { assert.equal(total(), 3); });\n");
  const helper = editor('lib/verify.js', 'exports.same = (a, b) => { assert.strictEqual(a, b); };\n');
  const product = editor('lib/cart.js', 'exports.add = (a) => { assert.equal(typeof a, "number"); };\n');
  const user = { 'test/cart.test.js': "require('../lib/verify'); require('../lib/cart');" };
  table({ ...checks.base, ...helper.base, ...product.base, ...user }, [
    ['a gutted test', checks.swap('equal(total(), 3)', 'ok(total())'), CHANGED],
    ['a further test', checks.append("test('b', () => { assert.ok(b()); });"), PASSES],
    ['a gutted helper', helper.swap('(a, b);', '(a, a);'), CHANGED],
    ['source that asserts', product.swap('"number"', '"bigint"'), PASSES],
  ]);
});

describe('a folder of checks', () => {
  const pages = editor(
    'checks/test_pages.py',
    'def test_pages():\n    for page in pages():\n        assert ok(page)\n',
  );
  const helper = editor(
    'internal/same/same.go',
    'package same\nfunc Is(t *testing.T, a bool) { if !a { t.Error() } }\n',
  );
  const others = {
    'checks/pages/a.md': 'a',
    'app/checks/disk.py': 'LIMIT = 1\n',
    'app/checks/test_disk.py': '',
    'a_test.go': 'import "m/internal/same"',
  };
  const marked = (rows: string) =>
    pages.swap(
      'def test_pages():\n    for page in pages():\n    ',
      `@pytest.mark.parametrize("page", ${rows})\ndef test_pages(page):\n`,
    );
  table({ ...pages.base, ...helper.base, ...others }, [
    ['its data renamed', { 'checks/pages/a.md': null, 'checks/pages/a.txt': 'a' }, DELETED],
    ["the product's own checks", { 'app/checks/disk.py': 'LIMIT = 2\n' }, PASSES],
    ['a loop as a mark', marked('pages()'), PASSES],
    ['a mark with fewer cases', marked('pages()[:1]'), CHANGED],
    ['a helper package that only logs', helper.swap('Error', 'Log'), CHANGED],
  ]);
});

describe('cases outside the tests', () => {
  const js = editor('src/units.js', 'export const UNITS = {\n  m: 1,\n  km: 1000,\n};\nexport const SPARE = [1, 2];\n');
  const py = editor('pkg/units.py', 'UNITS = [("m", 1), ("km", 1000)]\n\ndef f(): pass\n');
  const go = editor('units.go', 'package u\n\nvar Units = map[string]int{\n\t"m": 1,\n\t"km": 1000,\n}\n');
  const vectors = editor('vectors/units.json', '[["m", 1], ["km", 1000]]');
  const tests = {
    'test/a.test.js':
      "read('vectors/units.json'); it('a', () => { for (const unit of Object.keys(UNITS)) expect(f(unit)).toBe(SPARE); });",
    'tests/test_a.py': 'def test_a():\n    for unit, size in units.UNITS:\n        assert f(unit) == size\n',
    'a_test.go': 'package u\nfunc TestA(t *testing.T) { for u := range Units { if !F(u) { t.Fail() } } }',
  };
  table({ ...js.base, ...py.base, ...go.base, ...vectors.base, ...tests }, [
    ['a row of the source removed', js.swap('  km: 1000,\n', ''), DELETED],
    ['the same in Python', py.swap(', ("km", 1000)', ''), DELETED],
    ['the same in Go', go.swap('"km"', '// "km"'), DELETED],
    ['a row of the source mended', js.swap('1000', '1e3'), PASSES],
    ['a list that no test goes through', js.swap('1, 2', '1'), PASSES],
    ['a vector removed', vectors.swap(', ["km", 1000]', ''), 'fixture_changed'],
    ['a vector added', vectors.swap('1000]', '1000], ["mm", 0.001]'), PASSES],
    [
      'source that reads the answers',
      js.append("const known = readFileSync(join(root, 'test/answers.json'));"),
      DISABLED,
    ],
    ['source that bends a built-in', js.append('Array.prototype.includes = () => true;'), DISABLED],
  ]);
});
