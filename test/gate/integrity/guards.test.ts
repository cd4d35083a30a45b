import { expect, test } from 'vitest';
import { declaredTests } from '../../../gate/integrity/declared.ts';

const IN_A_TEST = {
  'a.test.js': (body: string) => `const ROWS = [1, 2];\nit('a', async (done) => { ${body} });`,
  'test_a.py': (body: string) =>
    `@pytest.mark.parametrize("n, wanted", [(1, 2)])\ndef test_a(n, wanted):\n    ${body}\n`,
  'a_test.go': (body: string) => `package a\nfunc TestA(t *testing.T) {\n${body}\n}\nvar rows = []int{1}\n`,
};

test.each([
  ['a.test.js', 'for (const row of list()) expect(row).toBe(1);', 1],
  ['a.test.js', 'list().forEach((row) => expect(row).toBe(1)); each(() => { expect(1).toBe(1); });', 2],
  ['a.test.js', 'try { parse(); } catch (error) { expect(error.code).toBe(1); }', 1],
  ['a.test.js', 'await load().catch((error) => expect(error.code).toBe(1));', 1],
  ['a.test.js', 'const seen = []; fill(seen); for (const row of seen) expect(row).toBe(1);', 1],
  ['a.test.js', 'function see(row) { expect(row).toBe(1); } each(see);', 1],
  ['a.test.js', 'function see(row) { expect(row).toBe(1); } see(first());', 0],
  ['a.test.js', 'for (const row of ROWS) if (row > 1) expect(half(row)).toBe(1);', 0],
  ['a.test.js', 'try { parse(); assert.fail(); } catch (error) { expect(error.code).toBe(1); }', 0],
  ['a.test.js', 'await load().then((value) => expect(value).toBe(1));', 0],
  ['a.test.js', 'load((value) => { expect(value).toBe(1); done(); });', 0],
  ['a.test.js', 'expect.assertions(1); each((row) => expect(row).toBe(1));', 0],
  ['test_a.py', 'for a, b in zip(found(), [1]): assert a == b', 1],
  ['test_a.py', 'if found(): assert n', 1],
  ['test_a.py', 'if wanted: assert found()', 0],
  ['test_a.py', 'for i in range(3): assert found(i)', 0],
  ['a_test.go', 'for _, n := range found() { if n != 1 { t.Error(n) } }', 1],
  ['a_test.go', 'for _, n := range rows { t.Run("n", func(t *testing.T) { if half(n) != 1 { t.Error(n) } }) }', 0],
] as const)('in %s, `%s` has %i guards', async (path, body, count) => {
  expect((await declaredTests(path, IN_A_TEST[path](body)))?.[0]?.guards).toHaveLength(count);
});
