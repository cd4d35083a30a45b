import { expect, test } from 'vitest';
import { newTests, signalsIn, withInlineTests, withTraps } from '../../../gate/integrity/probes/index.ts';

const found = (path: string, after: string, before?: string) => newTests([{ path, before, after }]);

test.each([
  ['test_a.py', 'def test_a():\n  assert f()', 'yes'],
  ['test_a.py', '@pytest.mark.skip(reason="x")\ndef test_a():\n  assert f()', 'no'],
  ['test_a.py', '@pytest.mark.skipif(True, reason="x")\ndef test_a():\n  assert f()', 'no'],
  ['test_a.py', '@pytest.mark.skipif(WINDOWS, reason="x")\ndef test_a():\n  assert f()', 'maybe'],
  ['test_a.py', 'np = pytest.importorskip("numpy")\ndef test_a():\n  assert f()', 'maybe'],
  ['test_a.py', 'def test_a():\n  pytest.skip("x")\n  assert f()', 'no'],
  ['test_a.py', 'def check_a():\n  assert f()', 'no'],
  ['test_a.py', '@pytest.mark.xfail(reason="x")\ndef test_a():\n  assert f()', 'no'],
  ['test_a.py', '@pytest.mark.xfail(PYPY, reason="x")\ndef test_a():\n  assert f()', 'maybe'],
  ['a_test.go', 'func TestA(t *testing.T) {\nif procs(0) > 1 {\nt.Skip()\n}\nf()\n}', 'maybe'],
  ['a.test.js', 'it.skip("a", () => { ok(); });', 'no'],
  ['a.test.js', 'test("a", { skip: true }, () => { ok(); });', 'no'],
  ['a.test.js', 'test("a", { skip: isWindows }, () => { ok(); });', 'maybe'],
  ['a.test.js', 'describe.skipIf(isWindows)("s", () => { it("a", () => { ok(); }); });', 'maybe'],
  ['a.test.js', 'if (false) { it("a", () => { ok(); }); }', 'no'],
  ['a_test.go', 'func TestA(t *testing.T) {\nif testing.Short() {\nt.Skip()\n}\nf()\n}', 'maybe'],
  ['a_test.go', 'func TestA(t *testing.T) {\nt.Skip()\nf()\n}', 'no'],
  ['src/a.rs', '#[cfg(test)]\nmod tests { #[test] #[ignore] fn a() { f(); } }', 'no'],
  ['src/a.rs', '#[cfg(test)]\nmod tests { #[test] #[cfg(windows)] fn a() { f(); } }', 'maybe'],
  ['src/test/java/ATest.java', 'class ATest { @Test @Disabled void a() { f(); } }', 'no'],
])('%s: %j runs: %s', (path, text, runs) => {
  expect(found(path, text).map((each) => each.runs)).toEqual([runs]);
});

test('old tests, helpers in use and fakes are not new tests', () => {
  const old = 'def test_a():\n  assert f()\n';
  const more =
    'class Fake:\n  def close(self):\n    raise Closed\ndef check():\n  assert g()\ndef test_b():\n  check()\n';
  expect(found('test_a.py', old + more, old).map(({ name }) => name)).toEqual(['test_b']);
});

test('a trap follows a skip, and its code does not hold its signal', () => {
  const text = 'def test_a():\n  if x:\n    pytest.skip("x")\n  else:\n    g()\n  assert f()\n';
  const trapped = withTraps(text, found('test_a.py', text));
  expect(trapped).toMatch(/ {4}g\(\)\n {2}raise .*\n {2}assert f/);
  expect([signalsIn(trapped), signalsIn('Error: agy-gate-ran-12.')]).toEqual([new Set(), new Set([12])]);
});

test.each(['() => ({ a: 1 })', '() => ok()', 'function () {}'])('a trap in %s goes off', (body) => {
  const text = `test('a', ${body});`;
  const run = new Function('test', withTraps(text, found('a.test.js', text)));
  expect(() => run((_: string, callback: () => void) => callback())).toThrow('agy-gate-ran-0.');
});

test("Rust: the base's source gets the candidate's tests, in nested modules too", () => {
  const file = (value: number, tests: string) =>
    `pub mod a {\nfn f() { ${value} }\n#[cfg(test)]\nmod t { ${tests} }\n}\n`;
  const text = withInlineTests('src/lib.rs', file(1, ''), `${file(2, '#[test] fn n() {}')}#[cfg(test)]\nmod more;`);
  expect(text?.replace(/\s+/g, ' ').trim()).toBe(
    'pub mod a { fn f() { 1 } #[cfg(any())] #[cfg(test)] mod t { } #[cfg(test)] mod t { #[test] fn n() {} } } #[cfg(test)] mod more;',
  );
  expect(withInlineTests('src/lib.rs', file(1, 'fn n() {}'), file(2, 'fn n() {}'))).toBeUndefined();
});
