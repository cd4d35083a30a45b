import { expect, test } from 'vitest';
import { beyondLayout } from '../../../gate/probes/layout.ts';

/** Whether it counts as a change that all lines but the first are replaced. */
async function counts(path: string, before: string, after: string): Promise<boolean> {
  const [removed = [], added = []] = [before, after].map((text) =>
    [...text.split('\n').keys()].slice(1).map((at) => at + 1),
  );
  return (await beyondLayout(path, before, after, [{ removed, added }])).length > 0;
}

test.each([
  ['a.rs', 'fn f() {\ng(1,2); }', 'fn f() {\n    g(\n        1,\n        2,\n    );\n}'],
  ['a.py', 'def f(a):\n  return [a,a+1]', 'def f(a):\n    return [\n        a,\n        a + 1,\n    ]'],
])('layout is no change: %s %j', async (path, before, after) => {
  expect(await counts(path, before, after)).toBe(false);
});

test.each([
  ['a.py', 'if a:\n    b()\n    c()', 'if a:\n    b()\nc()'],
  ['a.py', 'a = 1\nb = (a)', 'a = 1\nb = (a,)'],
  ['a.py', 'a = 1\nb[a]', 'a = 1\nb[a,]'],
  ['a.js', 'function f() {\nreturn 1 }', 'function f() {\nreturn\n1 }'],
  ['a.js', 'a();\nb();\nc();', 'a();\n c();\n b();'],
  ['a.js', 'f(`a\nb c`)', 'f(`a\nbc`)'],
  ['a.go', 'package a\nvar a = "b, c"', 'package a\nvar a = "b c"'],
])('a space or a comma with a meaning is one: %s %j', async (path, before, after) => {
  expect(await counts(path, before, after)).toBe(true);
});

test('of fields that are aligned anew around a change, only the change counts', async () => {
  const literal = (fields: string) => `package a\nvar a = T{\n${fields}}\n`;
  const [before, after] = [literal('A: 1,\nB: 2,\n'), literal('A:    1,\nLong: 3,\nB:    2,\n')];
  expect(await beyondLayout('a.go', before, after, [{ removed: [3, 4], added: [3, 4, 5] }])).toEqual([4]);
});
