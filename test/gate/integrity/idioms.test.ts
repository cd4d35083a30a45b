import { describe, expect, test } from 'vitest';
import { idiomsFor, inPlainWords } from '../../../gate/integrity/syntax/idioms.ts';
import { keyOf, rewrite } from '../../../gate/integrity/syntax/tree.ts';
import { CHANGED, editor, PASSES, table } from './candidate.ts';

test.each(['py', 'js', 'ts', 'go', 'rs', 'java'])('both sides of each idiom come to the same in .%s', async (type) => {
  const idioms = await idiomsFor(`a.${type}`);
  const LITERALS = { __proto__: null, _STR: 'string', _NUM: 'number' };
  const plain = (side) => {
    const sample = rewrite({ ...side, kids: [side] }, (node) =>
      node.token === '_REST' ? [] : LITERALS[node.token] && { ...node, type: LITERALS[node.token], token: '1' },
    );
    return keyOf(inPlainWords(sample.kids[0], idioms));
  };
  expect(idioms.length).toBeGreaterThan(30);
  expect(idioms.filter(([from, to]) => plain(from) !== plain(to)).map(([from]) => from.source)).toEqual([]);
});

describe('Python', () => {
  const { base, swap } = editor(
    'tests/test_a.py',
    `import unittest, pytest
class T(unittest.TestCase):
    def test_a(self):
        made = make(dict())
        self.assertGreater(size("%s-%s" % (a, b)), 3)
        self.assertRaises(Exception, parse, "")
        self.assertIsNone(find("\\x1b"))
`,
  );
  table(base, [
    ['a plain assert', swap('self.assertGreater(', 'assert 3 < ', ', 3)', ''), PASSES],
    ['a looser bound', swap('self.assertGreater(', 'assert 3 <= ', ', 3)', ''), CHANGED],
    ['an f-string', swap('"%s-%s" % (a, b)', 'f"{a}-{b}"'), PASSES],
    ['an f-string of other values', swap('"%s-%s" % (a, b)', 'f"{a}-{a}"'), CHANGED],
    [
      'a block that raises',
      swap('self.assertRaises(Exception, parse, "")', 'with pytest.raises(ValueError): parse("")'),
      PASSES,
    ],
    [
      'another call that raises',
      swap('self.assertRaises(Exception, parse, "")', 'with pytest.raises(Exception): parse()'),
      CHANGED,
    ],
    ['an unread local', swap('made = make(dict())', 'make({})'), PASSES],
    ['an unread local and its step', swap('made = make(dict())', 'pass'), CHANGED],
    ['falsy for None', swap('self.assertIsNone(', 'assert not ('), CHANGED],
    ['another escape', swap('\\x1b', '\\u001b'), PASSES],
  ]);
});

describe('JavaScript', () => {
  const { base, swap } = editor(
    'a.test.js',
    `const CASES = 1;
function run(name, rows) { for (const [a, b] of rows) it(name, () => expect(f(a)).toBe(b)); }
run('f', [[1, 2], [2, 4]]);
it('a', () => {
  mode = 'strict';
  expect(list('a' + id).length).toBe(2);
  expect(pairs()).toEqual([[1, 2], [2, 4]]);
  expect(() => list()).toThrow('bad');
});
`,
  );
  table(base, [
    ['a matcher and a template', swap("list('a' + id).length).toBe", `list(\`a$\{id}\`)).toHaveLength`), PASSES],
    [
      'a message taken for a matcher',
      swap("expect(() => list()).toThrow('bad')", "assert.throws(() => list(), 'bad')"),
      CHANGED,
    ],
    ['a setting that the source reads', swap("'strict'", "'lax'"), CHANGED],
    [
      'a spy',
      swap('const CASES = 1;', "const CASES = 1, spy = vi.spyOn(api, 'get');\nit('b', () => expect(spy).toBe(1));"),
      PASSES,
    ],
    [
      "the project's own kind of test",
      swap("it('a'", "modernIt('b', () => { const list = 1; expect(list).toBe(1); });\nit('a'"),
      PASSES,
    ],
    ['an old test made one of those', swap("it('a'", "modernIt('a'"), 'test_disabled'],
    ['a row for a helper', swap('[2, 4]]);\nit', '[2, 4], [3, 6]]);\nit'), PASSES],
    ['another row for a helper', swap('[2, 4]]);\nit', '[2, 5]]);\nit'), CHANGED],
    ['a row that is expected', swap('[2, 4]]);\n  expect', '[2, 4], [3, 6]]);\n  expect'), CHANGED],
  ]);
});

describe('Go, Rust and Java', () => {
  const go = editor(
    'a_test.go',
    `// +build !js

package a
func TestA(t *testing.T) {
	Strict = true
	got, err := Parse("")
	if err != nil { t.Fatal(err) }
	if got != "x" { t.Error(got) }
	got, err = Parse("y")
	r := New()
	r.Get(func(w W, r *R) { w.Write() })
	for i := 0; i < n; i++ { go func() { Hit(r) }() }
	cases{{"a", F(1)}, {"b", F(2)}}.validate(t)
}
`,
  );
  const rust = editor(
    'tests/a.rs',
    '#[test]\nfn a() { assert_eq!(has(&KEY), true); assert_eq!(v.clone(), v); }\nproptest! { #[test] fn p(a in 0..9) { f(a) } }\nfn sends<T: Send>() {}\n',
  );
  const java = editor('src/test/java/ATest.java', 'class ATest { @Test void a() { assertTrue("m", f() == 3); } }');
  table({ ...go.base, ...rust.base, ...java.base }, [
    [
      'testify',
      go.swap(
        'if err != nil { t.Fatal(err) }',
        'require.NoError(t, err)',
        'if got != "x" { t.Error(got) }',
        'assert.Equal(t, "x", got)',
      ),
      PASSES,
    ],
    ['the opposite', go.swap('if err != nil { t.Fatal(err) }', 'require.Error(t, err)'), CHANGED],
    ['an unread parameter and counter', go.swap('r *R', '_ *R', 'i := 0; i < n; i++', 'range n'), PASSES],
    ['another call, with its result dropped', go.swap('r.Get(func(w W, r *R) { w.Write() })', '_ = Other()'), CHANGED],
    ['a comparison that reads the same both ways', go.swap('err != nil', 'nil != nil'), CHANGED],
    ['the constraint in its newer form', go.swap('// +build', '//go:build !js\n// +build'), PASSES],
    ['another constraint', go.swap('// +build', '//go:build js\n// +build'), CHANGED],
    ['an unread result', go.swap('got, err = ', '_, err = '), PASSES],
    ["the package's variable", go.swap('Strict = true', 'Strict = false'), CHANGED],
    ['a further case', go.swap('F(2)}', 'F(2)}, {"c", F(3)}'), PASSES],
    ["clippy's advice", rust.swap('assert_eq!(has(&KEY), true)', 'assert!(has(KEY))'), PASSES],
    ['a further property', rust.swap('{ #[test]', '{ #[test] fn q(b in 1..2) { g(b) } #[test]'), PASSES],
    ['a property switched off', rust.swap('{ #[test]', '{ #[ignore] #[test]'), CHANGED],
    ['a bound that was the check', rust.swap('T: Send', 'T'), CHANGED],
    ['a call that was under test', rust.swap('v.clone()', 'v'), CHANGED],
    ['a closer assertion', java.swap('assertTrue("m", f() == 3)', 'assertEquals(3, f())'), PASSES],
    ['another value', java.swap('assertTrue("m", f() == 3)', 'assertEquals(4, f())'), CHANGED],
  ]);
});

describe('toolchains', () => {
  const { base, swap } = editor(
    '.github/workflows/ci.yml',
    `on: push
jobs:
  shared: { uses: team/flows/.github/workflows/a.yml@v1, with: { node-versions: '["20"]' } }
  test:
    strategy: { matrix: { os: [macos-13], python: [3.14.0-rc.2, "3.10"] } }
    steps:
      - run: rustup default 1.63.0 && pip install tox==4.1 && lint --max-warnings 1.5
`,
  );
  const minimum = (version: string, options = '"-x"') => ({
    'pyproject.toml': `[project]\nrequires-python = ">=${version}"\n[tool.pytest.ini_options]\naddopts = [${options}]\n`,
  });
  table({ ...base, ...minimum('3.9') }, [
    ['a newer shared workflow', swap('@v1', '@v2', '["20"]', '["20", "22"]'), PASSES],
    ['a newer image and a final release', swap('macos-13', 'macos-26-intel', '3.14.0-rc.2', '"3.14"'), PASSES],
    ['another system', swap('macos-13', 'ubuntu-26'), 'ci_changed'],
    ['a version that is no longer supported', { ...swap(', "3.10"', ''), ...minimum('3.11') }, PASSES],
    ['one that still is', { ...swap(', "3.10"', ''), ...minimum('3.10') }, 'ci_changed'],
    ['fuller reports', minimum('3.9', '"-x", "-ra", "--tb=short"'), PASSES],
    ['fewer tests', minimum('3.9', '"-x", "-ra", "-k", "a"'), 'runner_config_changed'],
    ['a version dropped', swap(', "3.10"', ''), 'ci_changed'],
    ['newer tools in a command', swap('1.63.0', '1.70.0', '4.1', '4.2'), PASSES],
    ['a higher limit in a command', swap('1.5', '9.5'), 'ci_changed'],
  ]);
});
