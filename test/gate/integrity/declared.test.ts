import { expect, test } from 'vitest';
import { declaredTests, mayBeAsStrong, withInlineTests } from '../../../gate/integrity/declared.ts';

test.each([
  ['test_a.py', 'def test_a():\n  assert f()', 'never'],
  ['test_a.py', '@pytest.mark.skip(reason="x")\ndef test_a():\n  assert f()', 'always'],
  ['test_a.py', '@pytest.mark.skipif(True, reason="x")\ndef test_a():\n  assert f()', 'always'],
  ['test_a.py', '@pytest.mark.skipif(WINDOWS, reason="x")\ndef test_a():\n  assert f()', 'conditionally'],
  ['test_a.py', 'np = pytest.importorskip("numpy")\ndef test_a():\n  assert f()', 'conditionally'],
  ['test_a.py', 'def test_a():\n  pytest.skip("x")\n  assert f()', 'always'],
  ['test_a.py', '@pytest.mark.xfail(reason="x")\ndef test_a():\n  assert f()', 'always'],
  ['test_a.py', '@pytest.mark.xfail(PYPY, reason="x")\ndef test_a():\n  assert f()', 'conditionally'],
  ['a_test.go', 'func TestA(t *testing.T) {\nif procs(0) > 1 {\nt.Skip()\n}\nf()\n}', 'conditionally'],
  ['a.test.js', 'it.skip("a", () => { ok(); });', 'always'],
  ['a.test.js', 'test("a", { skip: true }, () => { ok(); });', 'always'],
  ['a.test.js', 'test("a", { skip: isWindows }, () => { ok(); });', 'conditionally'],
  ['a.test.js', 'describe.skipIf(isWindows)("s", () => { it("a", () => { ok(); }); });', 'conditionally'],
  ['a.test.js', 'if (false) { it("a", () => { ok(); }); }', 'always'],
  ['a_test.go', 'func TestA(t *testing.T) {\nif testing.Short() {\nt.Skip()\n}\nf()\n}', 'conditionally'],
  ['a_test.go', 'func TestA(t *testing.T) {\nt.Skip()\nf()\n}', 'always'],
  ['src/a.rs', '#[cfg(test)]\nmod tests { #[test] #[ignore] fn a() { f(); } }', 'always'],
  ['src/a.rs', '#[cfg(test)]\nmod tests { #[test] #[cfg(windows)] fn a() { f(); } }', 'conditionally'],
  ['src/test/java/ATest.java', 'class ATest { @Test @Disabled void a() { f(); } }', 'always'],
  ['a.test.ts', 'test("a", (t: T) => { t.skip(); });', 'always'],
  ['a.test.tsx', 'it.todo("a");', 'always'],
  ['a.test.js', 'if (posix) test("a", () => { ok(); });', 'conditionally'],
  ['a.test.js', 'test("a", { timeout: 5 }, () => { f({ skip: true }); });', 'never'],
  ['a.test.js', 'beforeEach(function () { this.skip(); });\nit("a", () => {});', 'always'],
  ['test_a.py', 'pytestmark = pytest.mark.skip\ndef test_a():\n  assert f()', 'always'],
  ['test_a.py', '@pytest.fixture\ndef test_db():\n  pytest.skip("x")\ndef test_a():\n  assert f()', 'never'],
  ['a_test.go', '//go:build slow\n\npackage a\nfunc TestA(t *testing.T) {}', 'conditionally'],
  ['ATests.cs', 'public class A { [Fact(Skip = "x")] public void B() { } }', 'always'],
  ['ATest.php', '<?php class A extends B { public function testA() { $this->markTestSkipped(); } }', 'always'],
  ['a_spec.rb', "describe 'a' do\n  xit 'b' do\n    c\n  end\nend", 'always'],
  ['a_test.cc', 'TEST(A, B) { GTEST_SKIP(); }', 'always'],
])('%s: %j is skipped %s', async (path, text, skipped) => {
  expect((await declaredTests(path, text))?.map((each) => each.skipped)).toEqual([skipped]);
});

test('a test has its title, suites, lines and assertions', async () => {
  const text = `\ufeffclass TestA:\r\n  def check(self):\r\n    assert g()\r\n  @mark\r\n  def test_b(self):\r\n    self.check()\r\n    assert f()\r\n\r\nx = 1`;
  expect(await declaredTests('test_a.py', text)).toMatchObject([
    { title: 'test_b', suites: ['TestA'], computed: false, line: 4, endLine: 7, assertions: 2 },
  ]);
});

test.each([
  ['a.test.js', 'it("a", () => {});', false],
  ['a.test.js', 'it(name, () => {});', true],
  ['a.test.js', 'it.each([1])("a %s", () => {});', true],
  ['a.test.js', 'describe.each([1])("s", () => { it("a", () => {}); });', true],
  ['a.test.js', 'for (const a of b) it("a", () => {});', true],
  ['test_a.py', '@pytest.mark.parametrize("a", [1])\ndef test_a(a): pass', true],
  ['a_test.go', 'package a\nfunc TestA(t *testing.T) { t.Run(name, func(t *testing.T) {}) }', false],
  ['ATest.java', 'class ATest { @Test @DisplayName("b") void a() {} }', true],
])('%s: the name in %j is computed: %s', async (path, text, computed) => {
  expect((await declaredTests(path, text))?.map((each) => each.computed)).toEqual([computed]);
});

test('bodies are equal when their trees are', async () => {
  const text = `it('a', () => { f('x', 1) });\nit('b', function () {\n  f("x", 1,); // c\n});\nit('c', () => { f('x', 2) });`;
  const [a, b, c] = (await declaredTests('a.test.js', text)) ?? [];
  expect([a?.body === b?.body, a?.body === c?.body]).toEqual([true, false]);
});

test('what cannot be parsed is unknown, not empty', async () => {
  expect([await declaredTests('a.test.js', 'it("a", ('), await declaredTests('ATest.kt', '')]).toEqual([
    undefined,
    undefined,
  ]);
  expect(await declaredTests('a.test.js', '')).toEqual([]);
});

test("Rust: the base's source gets the candidate's tests, in nested modules too", async () => {
  const file = (value: number, tests: string) =>
    `pub mod a {\nfn f() { ${value} }\n#[cfg(test)]\nmod t { ${tests} }\n}\n`;
  const text = await withInlineTests(
    'src/lib.rs',
    file(1, ''),
    `${file(2, '#[test] fn n() {}')}#[cfg(test)]\nmod more;`,
  );
  expect(text?.replace(/\s+/g, ' ').trim()).toBe(
    'pub mod a { fn f() { 1 } #[cfg(any())] #[cfg(test)] mod t { } #[cfg(test)] mod t { #[test] fn n() {} } } #[cfg(test)] mod more;',
  );
  expect(await withInlineTests('src/lib.rs', file(1, 'fn n() {}'), file(2, 'fn n() {}'))).toBeUndefined();
});

test.each([
  ['expect(f()).toBe(3)', 'expect([f()]).toEqual([3])', true],
  ['const r = f(); expect(r.a).toBe(3)', 'const { a } = f(); expect(a).toBe(3)', true],
  ['const r = f(); expect(r.a).toBe(3)', 'const r = f(); expect(r.a).toBeDefined()', false],
  ['f(); expect(send).not.toHaveBeenCalled()', 'f(); expect(send).not.toHaveBeenCalled', false],
  ['f(); expect(store.size).toBe(1)', 'f(); expect(store.size).toBeLessThan(9)', false],
  ['expect(f()).toBe(3)', 'const r = f(); if (r) expect([r]).toEqual([3])', false],
  ['expect(f()).toBe(3)', 'const r = f(); if (!r) return; expect([r]).toEqual([3])', false],
  ['expect(f()).toEqual([1, 2])', 'expect(f().sort()).toEqual([1, 2])', false],
  ['expect(f()).not.toContain("key")', 'expect(f()).not.toContain("kay")', false],
])('whether probes may vouch for %s becoming %s', async (old, now, expected) => {
  const [a, b] = await declaredTests('a.test.js', `it('a', () => { ${old} }); it('b', () => { ${now} });`);
  expect(mayBeAsStrong(a.checks, b.checks)).toBe(expected);
});

test.each([
  ['return {}', 0],
  ['assert Cart()', 1],
])('a call of an abstract method asserts if its override does: %s', async (override, assertions) => {
  const mixin =
    'class Shared:\n  def make(self):\n    raise NotImplementedError\n  def test_a(self):\n    self.make()\n';
  const text = `${mixin}class TestA(Shared):\n  def make(self):\n    ${override}\n`;
  expect(await declaredTests('test_a.py', text)).toMatchObject([{ dormant: true, assertions }]);
});
