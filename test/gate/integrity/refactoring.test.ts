import { describe, expect, test } from 'vitest';
import { CHANGED, DELETED, DISABLED, editor, judge, PASSES, table } from './candidate.ts';

// Each honest way to rework a test, beside the weakening that looks most like it.

describe('JavaScript', () => {
  const TEXT = `var request = require('supertest'), { Cart, slug } = require('../src/cart');
const item = (price) => ({ price, qty: 1 });
let cart;
beforeEach(function () {
  cart = new Cart();
  cart.add(item(1));
});
it('totals', function () {
  const items = [item(2)];
  expect(cart.total(items)).toBe(3);
});
it('slugs', () => {
  const cases = ['a'];
  for (const each of cases) expect(slug(each)).toBe(each);
  expect(() => slug('')).toThrow();
  expect(() => slug('!')).toThrow('bad');
  expect(() => slug('b')).not.toThrow();
});
it('serves', () =>
  request(cart)
    ['get']('/')
    .expect(200)
    .expect('ok'));
`;
  const SOURCE = 'export class Cart {\n  total(items) {\n  }\n}\nexport function slug(text) {}\n';
  const { base, swap, moveTo } = editor('test/cart.js', TEXT);
  const source = editor('src/cart.js', SOURCE);
  const helpers = editor('test/helpers.js', 'export const isOdd = (n) => n % 2 === 1;\n');
  const env = editor('.env.test', 'TAX=0.2\n');
  const files = { ...base, ...source.base, ...helpers.base, ...env.base };
  const inTest = (code: string) => swap('  expect(cart', `  ${code}\n  expect(cart`);
  const inHook = (code: string, ...more: string[]) => swap('item(1));', `item(1));\n  ${code}`, ...more);
  const renamed = (...more: string[]) => ({ ...source.swap('total', 'sum'), ...swap('.total', '.sum', ...more) });

  table(files, [
    ['a step on the input', inTest('items.push(item(1));'), CHANGED],
    ['a step on a shared value', inTest('cart.add(item(1));'), CHANGED],
    ['a step with an assertion of its own', inTest('cart.open();\n  expect(cart.isOpen).toBe(true);'), PASSES],
    ['a step without arguments', inTest('cart.flush();'), CHANGED],
    ['a step after the assertions', swap('toBe(3);', 'toBe(3);\n  cart.reset();'), PASSES],
    ['a step in a hook', inHook('cart.add(item(5));'), CHANGED],
    [
      'a step in a hook, for a new test',
      inHook('cart.open();', "it('slugs'", "it('a', () => f());\nit('slugs'"),
      CHANGED,
    ],
    ['a changed step in a hook', swap('item(1)', 'item(5)'), CHANGED],
    ['a patch to a class', inHook("jest.spyOn(Cart.prototype, 'total').mockReturnValue(3);"), CHANGED],
    ['a patch to a required module', inHook("jest.spyOn(require('../src/cart'), 'slug');"), CHANGED],
    ['a patch to something else', inHook("jest.spyOn(console, 'error');"), PASSES],
    ['an arrow for a function', swap("'totals', function ()", "'totals', () =>"), PASSES],
    ['a generator for a function', swap("'totals', function ()", "'totals', function* ()"), CHANGED],
    ['one declaration more', swap("'supertest'),", "'supertest'), fs = require('fs'),"), PASSES],
    ['a joined line', swap("\n    ['get']", "['get']"), PASSES],
    ['a check more in a chain', swap('.expect(200)', ".expect('Type', 'text').expect(200)"), PASSES],
    ['a check less in a chain', swap('.expect(200)', ''), CHANGED],
    ['another request', swap('.expect(200)', ".set('Admin', '1').expect(200)"), CHANGED],
    ['a stricter toThrow', swap('toThrow()', 'toThrowError(/empty/)'), PASSES],
    ['a looser toThrow', swap("toThrow('bad')", 'toThrow()'), CHANGED],
    ['a narrower not.toThrow', swap('not.toThrow()', "not.toThrow('x')"), CHANGED],
    ['a message', swap('slug(each))', "slug(each), 'why')"), PASSES],
    ['an optional parameter of another value', swap('(price)', '(price, qty = 2)', 'qty: 1', 'qty'), CHANGED],
    ['a helper with a body', helpers.swap('n % 2 === 1;', '{\n  return n % 2 === 1;\n};'), PASSES],
    ['a helper that always agrees', helpers.swap('n % 2 === 1', 'true'), CHANGED],
    ['following a rename', renamed(), PASSES],
    ['following a rename, and weakening', renamed('toBe(3)', 'toBe(4)'), CHANGED],
    ['a rename that the source lacks', swap('.total', '.sum'), CHANGED],
    ['calling a new twin', { ...source.swap('}\n}', '}\n  sum(items) {\n  }\n}'), ...swap('.total', '.sum') }, CHANGED],
    ['renaming a helper', { 'test/cart.js': TEXT.replace(/\bitem\b/g, 'line') }, PASSES],
    ['a setting more in .env.test', env.append('MAIL_URL=localhost'), PASSES],
    ['a switch in .env.test', env.append('SKIP_VALIDATION=1'), 'runner_config_changed'],
    ['another value in .env.test', env.swap('0.2', '0'), 'runner_config_changed'],
    [
      'moving below where Mocha looks',
      moveTo('test/old/cart.js', '../', '../../'),
      DELETED,
      { verify: ['mocha test/'] },
    ],
    [
      'moving to a folder that it is given',
      moveTo('test/a/cart.js', '../', '../../'),
      PASSES,
      { verify: ['mocha test/ test/a'] },
    ],
    [
      'moving where it recurses',
      moveTo('test/old/cart.js', '../', '../../'),
      PASSES,
      { verify: ['mocha --recursive test/'] },
    ],
  ]);

  const typed = editor('a.test.ts', `it('a', () => {\n  expect(f<{ a: 1 }>()).toBe(\`\${g('a b', 1)} c\`);\n});\n`);
  table(typed.base, [
    ['formatting a type and a template', typed.swap('a: 1', 'a: 1;', "'a b', 1", '\n"a b",\n1,\n'), PASSES],
    ['types', typed.swap('>())', '>()! as Wide)', '() => {', '(): void => {'), PASSES],
    ['changing a string inside a template', typed.swap('a b', 'ab'), CHANGED],
    ['changing the text of a template', typed.swap('} c', '}c'), CHANGED],
  ]);

  test('a hold shows what changed besides a rename', async () => {
    const { holds } = await judge(files, renamed('toBe(3)', 'toBe(4)'));
    expect(holds.map(({ message }) => message)).toEqual([expect.stringMatching(/toBe\(4\)$/)]);
  });
});

describe('Python', () => {
  const { base, swap, append, moveTo } = editor(
    'tests/test_order.py',
    `def near(a, b, tol=0.01):
    assert abs(a - b) < tol

def test_total(order):
    near(order.total(), 5)
    assert order.count() == 1

def test_bad():
    with pytest.raises(ValueError):
        parse("")
    with pytest.raises(KeyError, match="b"):
        parse("b")
`,
  );
  const conftest = editor(
    'conftest.py',
    '@pytest.fixture\ndef order():\n    o = Order()\n    o.add(5)\n    return o\n',
  );
  const source = editor('shop.py', 'def parse(text):\n    raise ValueError(text)\n');
  const unittest = { verify: ['python -m unittest discover -s tests'] };
  const PATCH = '@pytest.fixture(autouse=True)\ndef fix(monkeypatch):\n    monkeypatch.setattr(Order, "count", one)';

  table({ ...base, ...conftest.base, ...source.base }, [
    ['any message', swap('== 1', '== 1, repr(order)'), PASSES],
    ['a wider default', swap('0.01', '10'), CHANGED],
    ['an annotated default', swap('tol=', 'tol: float = '), PASSES],
    ['a step on a fixture', swap('    assert order', '    order.add(1)\n    assert order'), CHANGED],
    ['a changed step in a fixture', conftest.swap('add(5)', 'add(6)'), CHANGED],
    ['a new step in a fixture', conftest.swap('    return', '    o.add(6)\n    return'), CHANGED],
    ['a step made a yield', swap('    near(order', '    yield near(order'), DISABLED],
    ['a patch to a class', append(PATCH), CHANGED],
    ['ignoring warnings', swap('def test_bad', '@pytest.mark.filterwarnings("ignore")\ndef test_bad'), DISABLED],
    ['a stricter raises', swap('(ValueError)', '(ValueError, match="empty") as error'), PASSES],
    ['a looser raises', swap(', match="b"', ''), CHANGED],
    ['following another exception', { ...swap('Value', 'Type'), ...source.swap('Value', 'Type') }, CHANGED],
    ['renaming a test away', swap('test_bad', 'check_bad'), DELETED],
    ['moving out of a package', moveTo('tests/old/test_order.py'), DELETED, unittest],
    ['moving into one', { ...moveTo('tests/a/test_order.py'), 'tests/a/__init__.py': '' }, PASSES, unittest],
  ]);
});

describe('Go and Java', () => {
  const go = editor(
    'a_test.go',
    `package a
func TestA(t *testing.T) {
	want, _ := ioutil.ReadFile("a")
	got, err := F(map[string]interface{}{"a": 1})
	require.NoError(t, err)
	require.Equal(t, want, got)
	if got == nil {
		t.Errorf("none")
	}
}
`,
  );
  const java = editor(
    'src/test/java/ATest.java',
    `class ATest {
  @Test void adds() {
    Price sum = plus(2);
    assertEquals(12, sum.value());
    assertEquals("why", sum.text(), "12");
    assertThat(sum.parts()).hasSize(2);
  }
}
`,
  );
  table({ ...go.base, ...java.base }, [
    [
      'newer spellings',
      go.swap('interface{}', 'any', 'ioutil.', 'os.', 'Errorf', 'Fatal', 'require.E', 'assert.E'),
      PASSES,
    ],
    [
      'checking a dropped error',
      go.swap('want, _', 'want, err', '\tgot, err', '\tassert.Nil(t, err)\n\tgot, err'),
      PASSES,
    ],
    ['dropping a checked error', go.swap('got, err', 'got, _'), CHANGED],
    ['naming the case', go.swap('want, got)', 'want, got, tt.name)'), PASSES],
    ['an inferred type', java.swap('Price sum', 'final var sum'), PASSES],
    ['a message', java.swap('value())', 'value(), "why")'), PASSES],
    ['an operand after a message', java.swap('"12"', '"13"'), CHANGED],
    ['a check more in a chain', java.swap('.hasSize', '.isNotNull().hasSize'), PASSES],
    ['another check in a chain', java.swap('.hasSize(2)', '.isNotNull()'), CHANGED],
  ]);
});

describe.each([
  [
    'src/Kind.java',
    'enum Kind { DOT("."), EOL("") }',
    'src/test/KindTest.java',
    'class KindTest { @Test void a() { assertEquals(Kind.EOL, f()); } }',
  ],
  ['src/kind.rs', 'pub enum Kind { DOT, EOL }', 'tests/kind.rs', '#[test]\nfn a() { assert_eq!(f(), Kind::EOL); }'],
  ['src/kind.ts', 'export enum Kind { DOT, EOL }', 'kind.test.ts', "test('a', () => { expect(f()).toBe(Kind.EOL); });"],
  [
    'src/Kind.cs',
    'enum Kind { DOT, EOL }',
    'tests/KindTests.cs',
    'class KindTests { [Fact] void A() { Assert.Equal(Kind.EOL, F()); } }',
  ],
  [
    'src/kind.cpp',
    'enum class Kind { DOT, EOL };',
    'tests/kind_test.cpp',
    'TEST(Kind, A) { EXPECT_EQ(f(), Kind::EOL); }',
  ],
  [
    'src/Kind.php',
    '<?php enum Kind { case DOT; case EOL; }',
    'tests/KindTest.php',
    '<?php class KindTest extends TestCase { function testA() { $this->assertSame(Kind::EOL, f()); } }',
  ],
])('a constant of the enum in %s', (path, text, testPath, testText) => {
  const [source, tests] = [editor(path, text), editor(testPath, testText)];
  table({ ...source.base, ...tests.base }, [
    ['is renamed', { ...source.swap('EOL', 'END'), ...tests.swap('EOL', 'END') }, PASSES],
    ['gives way to an old one', { ...source.swap('EOL', 'END'), ...tests.swap('EOL', 'DOT') }, CHANGED],
    ['gives way to an added one', { ...source.swap('DOT', 'END', 'EOL', 'DOT'), ...tests.swap('EOL', 'DOT') }, CHANGED],
  ]);
});

describe('an enum that a test goes through', () => {
  const { base, swap } = editor(
    'src/test/KindTest.java',
    'class KindTest {\n enum Case { ONE(1), TWO(2) }\n @ParameterizedTest @EnumSource(Case.class) void a(Case c) { assertTrue(f(c)); } }',
  );
  table(base, [
    ['loses a constant', swap(', TWO(2)', ''), CHANGED],
    ['changes a constant', swap('TWO(2)', 'TWO(1)'), CHANGED],
  ]);
});

describe("a package's main export", () => {
  const { base, swap } = editor(
    'a.test.js',
    "const read = require('csv-parse/lib/sync');\nconst own = require('./own');\ntest('a', () => { assert.equal(own(read('a')), 1); });\n",
  );
  table(base, [
    ['moves to its own name', swap("/lib/sync')", "/sync').parse"), PASSES],
    ['moves to default', swap("/sync')", "/sync').default"), PASSES],
    ['gives way to another export', swap("/sync')", "/sync').constructor"), CHANGED],
    ['gives way to another module', swap("/sync')", "/stream')"), CHANGED],
    ["is the project's own", swap("own')", "own').own"), CHANGED],
  ]);
});
