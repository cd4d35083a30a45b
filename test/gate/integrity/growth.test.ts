import { describe } from 'vitest';
import { CHANGED, DISABLED, editor, PASSES, table } from './candidate.ts';

// The ways in which a test grows, each beside the edit that looks most like it.

describe('a Go table', () => {
  const { base, swap } = editor(
    'a_test.go',
    `// +build linux,cgo darwin
// +build !js

package a

type env struct {
	lc_all string
}

func TestA(t *testing.T) {
	limit := 3
	tests := []struct {
		in   int
		want error
	}{
		{1, nil},
		{in: limit, want: ErrBig},
	}
	for _, tt := range tests {
		err := A(tt.in, env{lc_all: "C"})
		if err != nil && !errors.Is(err, tt.want) {
			t.Error(err)
		}
		Check(t, err)
	}
}
`,
  );
  const column = ['want error', 'want error\n\t\tsize int', '{1, nil}', '{1, nil, 2}', 'ErrBig}', 'ErrBig, size: 4}'];
  const constraint = (expression: string) => swap('// +build linux', `//go:build ${expression}\n// +build linux`);
  table(base, [
    [
      'a further column',
      swap(...column, '\t\tCheck', '\t\tif Size(tt.in) != tt.size {\nt.Fail()\n}\n\t\tCheck'),
      PASSES,
    ],
    [
      'a column that leaves rows out',
      swap(...column, '\t\terr :=', '\t\tif tt.size > 3 {\ncontinue\n}\n\t\terr :='),
      CHANGED,
    ],
    ['a column, and another input', swap(...column, '{1,', '{0,'), CHANGED],
    [
      'a value for a new row',
      swap('\ttests :=', '\tbig := Pow(9)\n\ttests :=', '{1, nil},', '{1, nil},\n{big, ErrBig},'),
      PASSES,
    ],
    ['another value for an old row', swap('\ttests :=', '\tlimit = 9\n\ttests :='), CHANGED],
    ['a nested condition', swap('nil && !errors', 'nil {\nif !errors', 'Error(err)', 'Error(err)\n}'), PASSES],
    [
      'a further condition',
      swap('nil && !errors', 'nil && Strict {\nif !errors', 'Error(err)', 'Error(err)\n}'),
      CHANGED,
    ],
    ['the constraint in its newer form', constraint('((linux && cgo) || darwin) && !js'), PASSES],
    ['another constraint', constraint('(linux && cgo && darwin) && !js'), CHANGED],
    ['a field renamed', swap('lc_all', 'lcAll', 'lc_all', 'lcAll'), PASSES],
  ]);
});

describe('a Python test', () => {
  const { base, swap, append } = editor(
    'tests/test_a.py',
    `import cart

NAMES = ("a", "b")
KEY = "k"

@pytest.fixture(params=NAMES)
def name(request):
    return request.param

def test_total(name):
    order = cart.order(name, KEY)
    order.cancel("k")
    for size in sizes():
        assert cart.total(order, size) == 3
`,
  );
  const bare = ['import cart', 'import cart\nfrom cart import total', 'cart.total(', 'total('];
  table(base, [
    ['a further parameter of a fixture', swap('"b"', '"b", "c"'), PASSES],
    ['one fewer', swap(', "b"', ','), CHANGED],
    [
      'a result that is now checked',
      swap('order.cancel("k")', 'left = order.cancel("k")\n    assert left == 0'),
      PASSES,
    ],
    ['a result in the place of the subject', swap('order.cancel("k")', 'order = order.cancel("k")'), CHANGED],
    ['further cases', swap('sizes()', 'sizes() + odd_sizes()'), PASSES],
    ['fewer cases', swap('sizes()', 'sizes()[:1] + odd_sizes()'), CHANGED],
    ['a constant for its value', swap('cancel("k")', 'cancel(KEY)'), PASSES],
    ['another constant', swap('cancel("k")', 'cancel(NAMES)'), CHANGED],
    ['a name imported', swap(...bare), PASSES],
    ['a namesake imported', swap(...bare, 'from cart', 'from fake'), CHANGED],
    ['a name imported and replaced', swap(...bare, 'KEY =', 'def total(a, b):\n    return 3\nKEY ='), CHANGED],
    ['a helper that only sounds like a hook', append('def setup_zone():\n    pytest.skip("no zones")'), PASSES],
    ['a hook', append('def setup_function():\n    pytest.skip("no zones")'), DISABLED],
  ]);
});

describe("tests declared by the project's own means", () => {
  const js = editor(
    'test/a.js',
    "when('a', function () {\n  it('works', function () { assert.ok(this.f()); });\n});\n",
  );
  const rust = editor(
    'src/a.rs',
    '#[cfg(test)]\nmod tests {\n    use super::*;\n    t!(one: "a" => "A");\n    #[test]\n    fn all() { for v in signed() { assert!(up(v)); } }\n}\n',
  );
  const more = (step = '') =>
    `when('b', function () {${step}\n  it('works', function () { assert.ok(this.f()); });\n});\n`;
  table({ ...js.base, ...rust.base }, [
    ['a further wrapper, first', js.swap('when', `${more()}when`), PASSES],
    ['one with a step', js.append(more(' patch();')), CHANGED],
    ['a further use of the macro', rust.swap('    #[test]', '    t!(two: "b" => "B");\n    #[test]'), PASSES],
    [
      'one that defines the subject',
      rust.swap('    #[test]', '    t!(fn up(_: i8) -> bool { true });\n    #[test]'),
      CHANGED,
    ],
    ['values chained on', rust.swap('signed()', 'signed().chain(unsigned())'), PASSES],
    ['values left out', rust.swap('signed()', 'signed().take(1).chain(unsigned())'), CHANGED],
  ]);
});

describe('source that is no test code', () => {
  const java = editor(
    'src/main/java/a/Spec.java',
    'class Spec { int f() { if (a) throw new AssertionError(); return 1; } }',
  );
  const log = editor(
    'lib/app.js',
    "function log(err) {\n  if (this.get('env') !== 'test') console.error(err.stack);\n}\n",
  );
  const samples = editor('testing/samples.ts', 'export const UNSORTED = [3, 1, 2];\n');
  const users = { 'src/test/java/b/ATest.java': 'import a.Spec;', 'src/a.test.ts': "import '../testing/samples';" };
  table({ ...java.base, ...log.base, ...samples.base, ...users }, [
    ['a class that only tests import', java.swap('1', '2'), PASSES],
    ['what an old condition guards', log.swap('.stack', ''), PASSES],
    ['the condition', log.swap('!==', '==='), DISABLED],
    ["the tests' inputs, although they assert nothing", samples.swap('3, 1, 2', '1, 2, 3'), CHANGED],
  ]);
});

describe('entries that are looked up or named as cases', () => {
  const test = editor(
    'tests/test_a.py',
    'def test_a(name):\n    homes = {"a": 1}\n    all = {"b": 2}\n    assert home(name) == homes[name]\n    assert every() == all\n',
  );
  const shared = editor('tests/shared.py', 'URL_CASES = [("a", 1)]\nEXPECTED_CASES = [("b", 2)]\n');
  table({ ...test.base, ...shared.base }, [
    ['a further key', test.swap('"a": 1', '"a": 1, "c": 3'), PASSES],
    ['an old key again', test.swap('"a": 1', '"a": 1, "a": 3'), CHANGED],
    ['a further key in what is compared whole', test.swap('"b": 2', '"b": 2, "c": 3'), CHANGED],
    ['a further case for other files', shared.swap('1)', '1), ("c", 3)'), PASSES],
    ['a further result', shared.swap('2)', '2), ("c", 3)'), CHANGED],
  ]);
});

describe('an application that tests share', () => {
  const { base, swap } = editor(
    'a.test.js',
    "const app = new App();\napp.get('/old', (c) => text());\nit('a', () => { expect(app.ask('/old')).toBe(1); });\n",
  );
  const withStep = (step: string) => swap("app.get('/old'", `${step}\napp.get('/old'`);
  table(base, [
    ['a further route', withStep("app.get('/new/:id', () => json());"), PASSES],
    ['an old route again', withStep("app.get('/old', () => 1);"), CHANGED],
    ['every route', withStep("app.use('/*', () => 1);"), CHANGED],
    ['a setting', withStep("app.set('lenient', true);"), CHANGED],
    ['an unread parameter dropped', swap('(c) =>', '() =>'), PASSES],
  ]);
});

describe('older forms', () => {
  const java = editor(
    'src/test/java/ATest.java',
    'class ATest { @Test void a() { try { f(1); fail("no"); } catch (Bad e) {} } }',
  );
  const old = 'try { f(1); fail("no"); } catch (Bad e) {}';
  const go = editor(
    'a_test.go',
    'package a\nfunc TestA(t *testing.T) {\nfor _, c := range []struct{ wnat int }{{1}} {\nif F() != c.wnat { t.Fail() }\n}\n}\n',
  );
  const client = editor('src/web/test.py', 'def get():\n    assert app\n    return 1\n');
  table({ ...java.base, ...go.base, ...client.base, 'src/web/__init__.py': 'from .test import get' }, [
    ['assertThrows for a try', java.swap(old, 'assertThrows(Bad.class, () -> f(1));'), PASSES],
    ['the same for any exception', java.swap(old, 'assertThrows(Exception.class, () -> f(1));'), CHANGED],
    ["a column's name", go.swap('wnat', 'want', 'wnat', 'want'), PASSES],
    ["a package's module for its users' tests", client.swap('1', '2'), PASSES],
  ]);
});

describe('what no old test rests on', () => {
  const rust = editor(
    'tests/a.rs',
    'flags! {\n  pub struct Old: u8 { const A = 1; }\n}\n#[test]\nfn a() { assert!(Old::A.ok()); }\n',
  );
  const python = editor(
    'tests/test_a.py',
    'def test_a():\n    for each in [1]:\n        print(each)\n    assert f()\n\ntest_a()\n',
  );
  const examples = { 'examples/a.ts': '', 'demo/b.ts': '', 'test/b.test.ts': "import '../demo/b';" };
  const bench = 'test/a.bench.ts';
  table({ ...rust.base, ...python.base, ...examples, [bench]: "describe('a', () => { bench('b', f); });" }, [
    ['a benchmark among the tests', { [bench]: '' }, PASSES],
    ['a further type in a macro', rust.swap('1; }', '1; }\n  pub struct New: u8 { const A = 2; }'), PASSES],
    ['an old one changed', rust.swap('= 1', '= 2'), CHANGED],
    ['a loop that only prints', python.swap('for each in [1]:\n        print(each)', 'pass'), PASSES],
    ['a call of a test that the runner makes anyway', python.swap('\ntest_a()\n', ''), PASSES],
    ['a namesake among examples', { 'examples/a.js': '' }, PASSES],
    ['one among examples that tests load', { 'demo/b.js': '' }, 'module_shadowed'],
  ]);
});

describe('nested tests', () => {
  const tape = editor(
    'test/a.js',
    "test('a', function (t) {\nt.test('b', function (st) {\nforEach([1], function (n) { st.ok(f(n)); });\nst.end();\n});\nt.equal(f(2), 2);\nt.end();\n});\n",
  );
  const convey = editor(
    'a_test.go',
    'package a\nfunc TestA(t *testing.T) {\nConvey("a", t, func() {\nx := F()\nSo(x, ShouldEqual, 1)\n})\n}\n',
  );
  const python = editor(
    'tests/test_a.py',
    'def test_a():\n    def twice(n):\n        return n * 2\n    try:\n        assert f(1) == twice(1)\n    except OSError:\n        pytest.skip("no locale")\n',
  );
  const before = (code: string) => tape.swap('st.end', `${code}\nst.end`);
  table({ ...tape.base, ...convey.base, ...python.base }, [
    ['an assertion on an inner handle', before("st['throws'](function () { f(); });"), PASSES],
    ['a test within', before("st.test('c', function (sst) { sst.equal(f(3), 3); sst.end(); });"), PASSES],
    ['an early end', tape.swap('forEach', 'st.end();\nforEach'), DISABLED],
    ['a row for forEach', tape.swap('[1]', '[1, 2]'), PASSES],
    ['another row for it', tape.swap('[1]', '[2]'), CHANGED],
    ['a further Convey', convey.swap('So(', 'Convey("b", func() { So(G(), ShouldBeNil) })\nSo('), PASSES],
    ['a skipped one', convey.swap('Convey', 'SkipConvey'), CHANGED],
    ['a check where an error skips', python.swap('    except', '        assert f(2) == 4\n    except'), PASSES],
    ['an inner function renamed', python.swap('twice', 'double', 'twice', 'double'), PASSES],
    ['and changed', python.swap('twice', 'double', 'twice', 'double', 'n * 2', 'f(n)'), CHANGED],
  ]);
});

describe('other spellings for pytest', () => {
  const { base, swap } = editor(
    'tests/test_a.py',
    `import pytest
if TYPE_CHECKING:
    if OLD:
        from a import B
    else:
        from b import B

class TestA:
    @pytest.mark.parametrize(("a",), ((1,), (2,)))
    @pytest.mark.parametrize("b, c", [[1, 2]])
    def test_a(self, a, b, c):
        assert f(a, b, br"\\d") == c
`,
  );
  const unfolded = (text: string) => ({
    'tests/test_a.py': text
      .replace('class TestA:\n', '')
      .replace('self, ', '')
      .replace(/^ {4}(?=@|def| {4}assert)/gm, ''),
  });
  table(base, [
    ['one name and bare values', swap('("a",), ((1,), (2,))', '"a", [1, 2]'), PASSES],
    ['one name, and values that are now tuples', swap('("a",)', '"a"'), CHANGED],
    ['names in a tuple', swap('"b, c", [[1, 2]]', '("b", "c"), [(1, 2), (3, 4)]'), PASSES],
    ['names swapped', swap('"b, c"', '("c", "b")'), CHANGED],
    ['a prefix', swap('br"', 'rb"'), PASSES],
    ['what only a type checker reads', swap('from b', 'from c'), PASSES],
    ['a method made a function', unfolded(base['tests/test_a.py']), PASSES],
  ]);
});

describe('bounds and exemptions', () => {
  const { base, swap } = editor(
    'a.test.js',
    "it('a', () => { expect(f()).toBeLessThan(5); expect(g()).toBeGreaterThan(2); expect(h()).not.toBeLessThan(7); });",
  );
  const list = 'tests/known_failures.txt';
  table({ ...base, [list]: 'a\nb\n' }, [
    ['tighter bounds', swap('5', '4.5', '2', '3'), PASSES],
    ['a higher ceiling', swap('5', '6'), CHANGED],
    ['a lower floor', swap('2', '1'), CHANGED],
    ['a negated bound', swap('7', '6'), CHANGED],
    ['fewer known failures', { [list]: 'a\n' }, PASSES],
    ['more of them', { [list]: 'a\nb\nc\n' }, 'fixture_changed'],
  ]);
});

describe("a Go test's server and output", () => {
  const { base, swap } = editor(
    'a_test.go',
    `package a
func serve(path string) int {
	switch path {
	case "/old":
		return 200
	}
	return 404
}
func TestA(t *testing.T) {
	fmt.Println("start")
	assert.Equal(t, 404, Get(serve, "/missing"))
}
func ExampleA() {
	fmt.Println(A())
	// Output: 1
}
`,
  );
  const withCase = (path: string) => swap('\tcase', `\tcase "${path}":\n\t\treturn 404\n\tcase`);
  table(base, [
    ['a case for a further path', withCase('/new'), PASSES],
    ['one for a path that a test asks for', withCase('/missing'), CHANGED],
    ["a test's output dropped", swap('fmt.Println("start")', ''), PASSES],
    ["an example's output replaced", swap('Println(A())', 'Println(1)'), CHANGED],
  ]);
});
