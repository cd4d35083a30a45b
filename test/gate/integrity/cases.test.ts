import { describe, expect, test } from 'vitest';
import { CHANGED, DELETED, editor, judge, PASSES, table } from './candidate.ts';

describe('a Python enum in the source', () => {
  const { base, swap } = editor(
    'kinds.py',
    'class Kind(enum.Enum):\n    """The kinds."""\n\n    ONE = "one"\n    TWO = "two"  # Rare.\n    THREE = auto()\n    FOUR = auto()\n\n    def label(self):\n        text = self.name\n        return text\n',
  );
  const tests = (rows: string) => ({
    'tests/test_a.py': `def test_a():\n    for kind in ${rows}:\n        assert works(kind)\n`,
  });

  describe('that a test goes through', () =>
    table({ ...base, ...tests('Kind') }, [
      ['loses a member', swap('    FOUR = auto()\n', ''), DELETED],
      ["gives a member another's value", swap('"two"', "'one'"), DELETED],
      ['makes a member an alias', swap('"two"', 'ONE'), DELETED],
      ['changes a value', swap('"two"', '"2"'), PASSES],
      ['gains an alias', swap('    THREE', '    FIRST = ONE\n    THREE'), PASSES],
      ['loses a local of a method', swap('text = self.name\n        return text', 'return self.name'), PASSES],
    ]));

  describe('of which a test picks members', () =>
    table({ ...base, ...tests('(Kind.ONE, Kind.TWO)') }, [['loses another', swap('    FOUR = auto()\n', ''), PASSES]]));
});

describe.each([
  [
    'src/kind.ts',
    "export enum Kind {\n  ONE = 'a, b',\n  TWO = 'c',\n}\n",
    ["  TWO = 'c',\n", "'a, b'"],
    'test/kind.test.ts',
    "test('a', () => { for (const kind of Object.values(Kind)) expect(works(kind)).toBe(true); });",
  ],
  [
    'src/main/Kind.java',
    'public enum Kind {\n  ONE(1, 2) { int f(int a, int b) { return 1; } },\n  TWO(3, 4),\n  THREE(5, 6);\n  int a, b;\n}\n',
    ['  TWO(3, 4),\n', 'a, b;'],
    'src/test/KindTest.java',
    'class KindTest { @Test void a() { for (Kind kind : Kind.values()) { assertTrue(works(kind)); } } }',
  ],
  [
    'src/kind.rs',
    'pub enum Kind {\n    #[strum(a, b)]\n    One { a: u8, b: u8 },\n    Two,\n}\n',
    ['    Two,\n', 'a: u8, b: u8'],
    'tests/kind.rs',
    '#[test]\nfn a() { for kind in Kind::iter() { assert!(works(kind)); } }',
  ],
])('an enum in %s that a test goes through', (path, text, [member, commas], testPath, testText) => {
  const { base, swap } = editor(path, text);
  table({ ...base, [testPath]: testText }, [
    ['loses a member', swap(member, ''), DELETED],
    ['loses something else', swap(commas, commas.replace(/, \w+(?:: u8)?/, '')), PASSES],
  ]);
});

describe('a loop that declares tests', () => {
  const IT = "it('doubles ' + n, () => { expect(double(n)).toBe(twice); });";
  const file = (loop: string) => ({ 'a.test.js': `const rows = [[1, 2], [2, 4]];\n${loop}\n` });
  const forEach = (steps = '', rows = 'rows') => file(`${rows}.forEach(([n, twice]) => { ${steps} ${IT} });`);
  const forOf = (steps = '', head = 'const [n, twice] of rows') => file(`for (${head}) { ${steps} ${IT} }`);

  table(forEach(), [
    ['becomes for…of', forOf(), PASSES],
    ['becomes for…in', forOf('', 'const [n, twice] in rows'), CHANGED],
    ['shares its variables', forOf('', 'var [n, twice] of rows'), CHANGED],
    ['takes fewer rows', forOf('', 'const [n, twice] of rows.slice(1)'), CHANGED],
    ['swaps its names', forOf('', 'const [twice, n] of rows'), CHANGED],
    ['passes over a row', forOf('if (n > 1) continue;'), CHANGED],
  ]);
  table(forOf(), [['becomes forEach', forEach(), PASSES]]);
  table(forEach('if (n === 1) return;'), [['would now end at a return', forOf('if (n === 1) return;'), CHANGED]]);
});

describe('the old version of a test that is moved and edited', () => {
  const tests = editor('test/a.test.ts', "test('a', () => { const n = one(); expect(n).toBe(1); });\n");
  const source = editor('src/one.js', 'export const one = () => 1;\n');
  const moved = tests.moveTo('test/b.test.ts', 'const n', 'const n: number');

  test.each([
    ['is run', moved, ['test/a.test.ts']],
    ['is not run if the source moved too', { ...moved, ...source.moveTo('src/one.ts') }, []],
    ['is not run for a mere move', tests.moveTo('test/b.test.ts'), []],
  ])('%s', async (_, edits, reworked) => {
    expect(await judge({ ...tests.base, ...source.base }, edits)).toMatchObject({ holds: [], reworked });
  });
});
