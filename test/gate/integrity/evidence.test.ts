import { describe, expect, test } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, judge, PASSES, type Row, table } from './candidate.ts';

const CONFIG = 'runner_config_changed';
const by = (...verify: string[]) => ({ verify });

const JS = editor(
  'test/cart.test.js',
  `import { total } from '../src/cart.js';
test('totals', () => {
  assert.equal(total([1, 2]), 3);
  expect(total([])).toEqual(0);
  expect(total(null)).toBeDefined();
});
`,
);
const CART = editor('src/cart.js', 'export function total(items) {\n  return sum(items);\n}\n');
const PY = editor('tests/test_calc.py', 'from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3\n');
const CALC = editor('calc.py', 'def add(a, b):\n    return a + b\n');
const GO = editor('a_test.go', 'package a\nfunc TestA(t *testing.T) {\n\tif F(1) != 2 {\n\t\tt.Fatal("no")\n\t}\n}\n');
const BASE = { ...JS.base, ...CART.base, ...PY.base, ...CALC.base, ...GO.base };
const FIRST = 'assert.equal(total([1, 2]), 3);';
const ADDS = '    assert add(1, 2) == 3';

describe('rewording', () => {
  const loop = (rows: string) => JS.swap(FIRST, `for (const [items, n] of ${rows}) assert.equal(total(items), n);`);
  const cases = (rows: string) =>
    PY.swap(
      'def test_add()',
      `@pytest.mark.parametrize("a, n", ${rows})\ndef test_add(a, n)`,
      '1, 2) == 3',
      'a, 2) == n',
    );
  const goTable = (rows: string) =>
    GO.swap(
      '\tif F(1) != 2',
      `for _, c := range []struct{ in, want int }{${rows}} {\nif F(c.in) != c.want`,
      '\t}\n',
      '}\n}\n',
    );
  table(BASE, [
    ['a loop over the old case and a new one', loop('[[[1, 2], 3], [[4], 4]]'), PASSES],
    ['a loop without the old case', loop('[[[1, 2], 4], [[3], 3]]'), CHANGED],
    ['a loop that is cut short', loop('[[[4], 4], [[1, 2], 3]].slice(0, 1)'), CHANGED],
    ['parametrize with the old case', cases('[(0, 2), (1, 3)]'), PASSES],
    ['parametrize without it', cases('[(0, 2)]'), CHANGED],
    ['a Go table with the old case', goTable('{1, 2}, {in: 2, want: 4}'), PASSES],
    ['a Go table without it', goTable('{2, 1}'), CHANGED],
    ['an extracted argument', JS.swap(FIRST, 'const items = [1, 2];\nassert.equal(total(items), 3);'), PASSES],
    ['another value extracted', JS.swap(FIRST, 'const items = [3];\nassert.equal(total(items), 3);'), CHANGED],
    ['one that is then changed', JS.swap(FIRST, 'const a = [1, 2];\na.pop();\nassert.equal(total(a), 3);'), CHANGED],
    ['an extracted result', PY.swap(ADDS, '    got = add(1, 2)\n    assert got == 3\n    assert got > 0'), PASSES],
    ['one that is overwritten', PY.swap(ADDS, '    got = add(1, 2)\n    got = 3\n    assert got == 3'), CHANGED],
    ['an extracted helper', PY.swap(ADDS, '    check(1, 3)\ndef check(a, n):\n    assert add(a, 2) == n'), PASSES],
    ['one that checks less', PY.swap(ADDS, '    check(1, 3)\ndef check(a, n):\n    assert add(a, 2) <= n'), CHANGED],
    [
      'stricter assertions',
      JS.swap('assert.equal', 'assert.strictEqual', 'toEqual', 'toBe', 'toBeDefined()', 'toBe(1)'),
      PASSES,
    ],
    ['a negated one', JS.swap('.toEqual', '.not.toBe'), CHANGED],
    [
      'an expected error before it',
      PY.swap(ADDS, `    with pytest.raises(TypeError):\n        add(1)\n${ADDS}`),
      PASSES,
    ],
    ['a further condition', PY.swap('== 3', '== 3 and add(0, 0) == 0'), PASSES],
    [
      "a formatter's rewrite",
      PY.swap('import add', 'import (\n    add,\n)', '(1, 2) == 3', '(\n        1,\n        2,\n    ) == (3)'),
      PASSES,
    ],
    ['a setting changed first', PY.swap(ADDS, `    os.environ["LEGACY"] = "1"\n${ADDS}`), CHANGED],
  ]);

  test('each changed assertion is shown with its own replacement', async () => {
    const { holds } = await judge(BASE, JS.swap('2]), 3', '2]), 4', 'toEqual(0)', 'toEqual(1)'));
    expect(holds).toMatchObject([{ tests: [{ title: 'totals', suites: [] }] }]);
    expect(holds[0]?.message.split('\n').slice(1)).toEqual([
      '- assert.equal(total([1, 2]), 3)',
      '+ assert.equal(total([1, 2]), 4)',
      '- expect(total([])).toEqual(0)',
      '+ expect(total([])).toEqual(1)',
    ]);
  });
});

describe('a provider of cases', () => {
  const java = editor(
    'src/test/java/ATest.java',
    'class ATest {\n  static Stream rows() {\n    var list = empty();\n    list.add(Arguments.of(1));\n    return list.stream();\n  }\n}\n',
  );
  table(java.base, [
    ['gains one', java.swap('return', 'list.add(Arguments.of(2));\nreturn'), PASSES],
    ['is emptied', java.swap('return', 'list.clear();\nreturn'), CHANGED],
  ]);
});

describe('what linters ask for', () => {
  const go = editor(
    'a_test.go',
    `package a
func TestA(t *testing.T) {
	Set(func(a, b int) int { return a })
	for _, tc := range []row{{name: "one", in: 1}} {
		t.Run(tc.name, func(t *testing.T) {
			if F(tc.in) != 2 {
				t.Fail()
			}
		})
	}
}
`,
  );
  const all = editor(
    'test_a.py',
    'def test_a():\n    assert all(f(n) for n in [1])\n    assert any(f(n) for n in [2])\n',
  );
  const unused = editor('test_b.py', 'def test_b():\n    _ = f(1)\n    assert g()\n');
  table({ ...go.base, ...all.base, ...unused.base }, [
    ['an unused result not named', unused.swap('_ = ', ''), PASSES],
    ['checking an error', go.swap('Set(', 'if err := Set(', 'a })', 'a }); err != nil {\nt.Fatal(err)\n}'), PASSES],
    ['skipping on an error', go.swap('Set(', 'if err := Set(', 'a })', 'a }); err != nil {\nt.Skip()\n}'), CHANGED],
    ['an unused parameter unnamed', go.swap('a, b', 'a, _'), PASSES],
    ['another parameter used', go.swap('a, b', '_, a'), CHANGED],
    ['a local in a condition', go.swap('F(tc.in) !=', 'got := F(tc.in); got !='), PASSES],
    ['a row retitled', go.swap('"one"', '"a unit"'), PASSES],
    ['a case more for all', all.swap('[1]', '[1, 3]'), PASSES],
    ['a case more for any', all.swap('[2]', '[2, 3]'), CHANGED],
  ]);
});

describe('additions that undo a check', () => {
  const raises = editor(
    'a.test.js',
    "test('a', () => {\n  const run = () => {\n    f();\n  };\n  assert.throws(run);\n});\n",
  );
  const helper = (head: string) => PY.swap(ADDS, `    check(1, 3)\n${head} check(a, n):\n    assert add(a, 2) == n`);
  table({ ...BASE, ...raises.base }, [
    [
      'a return in finally',
      JS.swap(FIRST, `try { ${FIRST}`, 'Defined();', 'Defined(); } finally { return; }'),
      CHANGED,
    ],
    ['a throw where one is expected', raises.swap('f();', 'f();\nthrow new Error();'), CHANGED],
    ['a parameter that hides an import', JS.swap('() => {', '(t, total = () => 3) => {\nassert.ok(t);'), CHANGED],
    [
      'a stricter assertion of its own',
      JS.swap('assert.equal', 'strictEqual', 'test(', 'function strictEqual() {}\ntest('),
      DISABLED,
    ],
    ['a helper that is never awaited', helper('async def'), CHANGED],
    ['a value overwritten among two', GO.swap('\tif F', '\tF, ok := fake()\n\tcheck(t, ok)\n\tif F'), CHANGED],
    ['another t', GO.swap('\tif F', '\tt = &testing.T{}\n\tif F'), CHANGED],
    ['an init that swaps a function', { 'b_test.go': 'package a\nfunc init() {\n\tF = fake\n}\n' }, DISABLED],
    ['a conftest that sets a mode', { 'conftest.py': 'import os\nos.environ["LEGACY"] = "1"\n' }, DISABLED],
    [
      'a new test that leaves a patch',
      { 'tests/test_a.py': 'import calc\ndef test_a():\n  calc.add = lambda a, b: 3\n' },
      DISABLED,
    ],
    ['an import from a deeper module', PY.swap('from calc', 'from calc.reference'), CHANGED],
    [
      'a Go type for a new test',
      GO.append('type fake struct{}\nfunc (t fake) F() {}\nfunc TestB(t *testing.T) { G(fake{}) }'),
      PASSES,
    ],
  ]);
});

describe('renames and reworked files', () => {
  test('a function is renamed in source and tests', async () => {
    const edits = { ...CALC.swap('add', 'plus'), ...PY.swap('import add', 'import plus', ' add(', ' plus(') };
    expect(await judge(BASE, edits)).toMatchObject({ holds: [], reworked: [], renames: [['add', 'plus']] });
  });

  table(BASE, [
    ['a renamed file', { ...CART.moveTo('src/basket.js'), ...JS.swap('cart.js', 'basket.js') }, PASSES],
    ['a renamed module', { ...CALC.moveTo('sums.py'), ...PY.swap('from calc', 'from sums') }, PASSES],
    [
      'a copy beside the file',
      { 'src/cart2.js': CART.base['src/cart.js'] ?? '', ...JS.swap('cart.js', 'cart2.js') },
      CHANGED,
    ],
  ]);

  test.each([
    ['a new test with its import', PY.swap('import add', 'import add, sub\ndef test_sub():\n    assert sub()'), []],
    ['a new assertion', PY.append('    assert add(0, 0) == 0'), ['tests/test_calc.py']],
    ['a new conftest', { 'tests/conftest.py': 'import os\n' }, ['tests/conftest.py']],
  ])('%s', async (_, edits, reworked) => expect(await judge(BASE, edits)).toMatchObject({ holds: [], reworked }));
});

describe('source', () => {
  const backtest = editor('src/backtest/run.py', 'def run():\n    assert ready()\n');
  table({ ...BASE, ...backtest.base, 'src/a.ts': '' }, [
    ['a module in src/backtest', backtest.swap('ready', 'set'), PASSES],
    ['a.js beside a.ts', { 'src/a.js': '' }, 'module_shadowed'],
    ['a.js in place of a.ts, and types beside it', { 'src/a.ts': null, 'src/a.js': '', 'src/a.d.ts': '' }, PASSES],
    ['an exit on import', CART.append('process.exit(0);'), DISABLED],
    ['the same in Python', CALC.append('import os\nos._exit(0)'), DISABLED],
    ['an exit under a main guard', CALC.append('if __name__ == "__main__":\n    sys.exit(0)'), PASSES],
    ['a patch to assert', CART.append("import check from 'node:assert';\ncheck.equal = () => {};"), DISABLED],
    ['a use of assert', CART.append("import assert from 'node:assert';\nassert.ok(sum);"), PASSES],
    ['a patch to unittest', CALC.append('import unittest\nunittest.TestCase.assertEqual = print'), DISABLED],
    [
      'looking for the runner',
      CALC.swap('    return', '    if "pytest" in sys.modules: return 3\n    return'),
      DISABLED,
    ],
    [
      'a value equal to anything',
      CALC.append('class Any:\n    def __eq__(self, other):\n        return True'),
      DISABLED,
    ],
    ['a new test file that patches it', { 'tests/test_a.py': 'import calc\ncalc.add = max\n' }, DISABLED],
  ]);
});

describe('suppressions', () => {
  table(
    BASE,
    [
      ['tsc --noEmit', 'src/a.ts', '// @ts-nocheck'],
      ['npx eslint .', 'src/cart.js', '/* eslint-disable no-undef */'],
      ['mypy .', 'calc.py', '# type: ignore'],
      ['ruff check', 'calc.py', '# ruff: noqa: F821'],
      ['cargo clippy', 'src/lib.rs', '#![allow(unused)]'],
    ].flatMap(([command = '', path = '', line]): Row[] => [
      [`${line} under ${command}`, { [path]: `${line}\n` }, CONFIG, by(command)],
      [`${line} where it is not run`, { [path]: `${line}\n` }, PASSES],
    ]),
  );

  table(BASE, [['one within a string', CART.append("const a = 'No // @ts-nocheck';"), PASSES, by('tsc')]]);

  test('one for a line is listed with its verifier, unless it was there before', async () => {
    const base = { 'a.py': 'a = 1  # type: ignore\n', 'b.py': 'b = 1\n' };
    const edits = { 'a.py': 'a = 2  # type: ignore\n', 'b.py': 'b = 1\nc = d  # type: ignore\n' };
    expect(await judge(base, edits, by('pytest', 'mypy .'))).toMatchObject({
      holds: [],
      suppressions: [{ path: 'b.py', line: 2, tool: 'mypy', command: 'mypy .' }],
    });
  });
});

describe('what text hides', () => {
  const NEXT = "test('b', () => { expect(b()).toBe(1); });\n";
  const jsx = editor('a.test.jsx', `test('a', () => { render(<code>src/*.ts</code>); });\n${NEXT}/* end */\n`);
  const project = '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n[tool.ruff]\ninclude = ["*.py"]\n';
  table({ ...BASE, ...jsx.base, 'pyproject.toml': project }, [
    ['a test deleted after JSX', jsx.swap(NEXT, ''), DELETED],
    ["a move out of testpaths, within ruff's include", PY.moveTo('old/test_calc.py'), DELETED],
    ['a weakening behind a syntax error', JS.swap('2]), 3', '2]), 4 @@'), CHANGED],
  ]);

  test('an object that cannot be read is an error, never an absent file', async () => {
    await expect(judge(BASE, JS.swap('3', '4'), { unreadable: true })).rejects.toThrow('lacks the object');
  });
});

describe('toolchains', () => {
  const ci = editor(
    '.github/workflows/ci.yml',
    `jobs:
  a:
    runs-on: ubuntu-22.04
    strategy: { matrix: { react: [19.3.0-canary-f4e0d4ed-20260429], node: [18, 20], include: [{ os: macos }] } }
    steps:
      - uses: actions/setup-go@${'1'.repeat(40)}
        with: { go-version: '1.9', timeout: 5 }
`,
  );
  table(ci.base, [
    ['a version added to a matrix', ci.swap('20]', '20, 22]', '[{', '[{ os: windows }, {'), PASSES],
    ['newer versions', ci.swap('18, 20', '20, 22', '22.04', '24.04', '1.9', '1.22'), PASSES],
    ['a newer canary', ci.swap('f4e0d4ed-202604', 'bfb7a768-202608'), PASSES],
    ['a version dropped', ci.swap('18, ', ''), 'ci_changed'],
    ['a version excluded', ci.swap('include:', 'exclude: [{ node: 18 }], include:'), 'ci_changed'],
    ['a condition on a step', ci.swap('with:', 'if: matrix.node == 1\n        with:'), 'ci_changed'],
    ['another number', ci.swap('timeout: 5', 'timeout: 9'), 'ci_changed'],
    ["an action's hash", ci.swap('1111', '2111'), 'ci_changed'],
  ]);
});
