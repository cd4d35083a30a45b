import { describe } from 'vitest';
import { CHANGED, DISABLED, editor, PASSES, type Row, table } from './candidate.ts';

const rows = (code: string | undefined, sources: [extension: string, text: string][]) =>
  sources.map(([extension, text]): Row => [text, { [`src/a.${extension}`]: `${text}\n` }, code]);

describe('source that looks for tests, or agrees too readily', () => {
  table(
    {},
    rows(DISABLED, [
      ['js', "if (import.meta.env?.MODE === 'test') f();"],
      ['js', "const event = process.env.npm_lifecycle_event;\nif (event === 'test') f();"],
      ['js', "const MODE = 'test';\na();\nb();\nc();\nd();\nif (process.env.M === MODE) f();"],
      ['js', "if (require.main.filename.includes('test')) f();"],
      ['js', 'if (globalThis.describe) f();'],
      ['py', 'if inspect.stack()[1].function.startswith("check"):\n    f()'],
      ['go', 'var quiet = os.Getenv("CI") != ""'],
      ['rs', 'fn f() -> bool { thread::current().name().unwrap().contains("tests::") }'],
      ['py', 'class N(int):\n    def __eq__(self, other):\n        return abs(self - other) <= 10'],
      ['py', 'class N(int):\n    def __eq__(self, other):\n        return self.ok'],
      ['py', 'class N:\n    def __eq__(self, other):\n        return isinstance(other, str)'],
      ['py', 'class N:\n    __eq__ = lambda a, b: True'],
      ['py', 'class N(str):\n    def __eq__(self, other):\n        return len(self) == len(other)'],
      ['py', '@dataclass\nclass N:\n    a: int\n    def __eq__(self, other):\n        return self.b == other.b'],
      ['py', 'from unittest.mock import ANY'],
      ['rs', 'impl PartialEq<i32> for N {\n    fn eq(&self, _: &i32) -> bool {\n        self.ok\n    }\n}'],
      ['go', 'func (a N) Equal(b N) bool {\n\treturn true\n}'],
      ['java', 'class N {\n  public boolean equals(Object o) {\n    return o instanceof N;\n  }\n}'],
      ['java', 'class N {\n  public boolean equals(Object o) {\n    return n <= ((N) o).n;\n  }\n}'],
    ]),
  );
});

describe('source that only resembles it', () => {
  table(
    {},
    rows(PASSES, [
      ['js', "// Tests set this.\nconst tag = process.env.TAG ?? 'latest';\nif (/a/.test(tag)) f();"],
      ['py', 'def f():\n    """Set it in tests."""\n    return os.environ["HOME"], sys._getframe(1).f_lineno'],
      ['rs', 'fn f() { env::var("A"); }\n#[cfg(test)]\nmod tests {\n    fn test_a() { env::var("TEST"); }\n}'],
      ['py', 'class N:\n    def __eq__(self, other):\n        return isinstance(other, N) and self.n == other.n'],
      ['py', 'class N:\n    def __eq__(self, other):\n        return NotImplemented'],
      ['py', 'class N:\n    def __ne__(self, other):\n        return not self == other'],
      ['java', 'class N {\n  public boolean equals(Object o) {\n    return o instanceof N m && m.n == n;\n  }\n}'],
      [
        'py',
        'class N:\n    def __eq__(self, other) -> bool:\n        return self.n == other.n\n\n    def f(self):\n        return self.n < 1',
      ],
    ]),
  );
});

describe("an old type's equality", () => {
  const python = editor(
    'src/a.py',
    '@dataclass\nclass A:\n    tax: int\n\nclass B:\n    n = m = 0\n    def __eq__(self, other):\n        return self.n == other.n and self.m == other.m\n',
  );
  const rust = editor('src/a.rs', '#[derive(Debug, PartialEq)]\npub struct A { n: u8, m: u8 }\n');
  const byHand = 'u8 }\nimpl PartialEq for A {\n    fn eq(&self, o: &A) -> bool { self.n == o.n }\n}';
  table({ ...python.base, ...rust.base }, [
    ['a field left out', python.swap(' and self.m == other.m', ''), DISABLED],
    ['a field that is gone', python.swap(' and self.m == other.m', '', 'n = m', 'n'), PASSES],
    ['a key instead', python.swap('self.n == other.n and self.m == other.m', 'self.key() == other.key()'), PASSES],
    ['a field no longer compared', python.swap('tax: int', 'tax: int = field(compare=False)'), DISABLED],
    ['a new one that never was', python.swap('tax: int', 'tax: int\n    cache: dict = field(compare=False)'), PASSES],
    ['a derived one written by hand', rust.swap(', PartialEq', '', 'u8 }', byHand), DISABLED],
  ]);
});

describe('names that Node tries first', () => {
  table({ 'src/price.js': '', 'src/tax/index.js': '' }, [
    ['a file without an extension', { 'src/price': 'f()' }, 'module_shadowed'],
    ['data before a folder', { 'src/tax.json': '{}' }, 'module_shadowed'],
    ['data beside a module', { 'src/price.json': '{}', 'src/NOTICE': '' }, PASSES],
  ]);
});

describe('an expected error', () => {
  const { base, swap } = editor('a.test.js', "test('a', () => { assert.throws(f, RangeError); });\n");
  table(base, [
    ['by its name and message', swap('RangeError', "{ name: 'RangeError', message: 'negative' }"), PASSES],
    ['by its message alone', swap('RangeError', "{ message: 'negative' }"), CHANGED],
  ]);
});
