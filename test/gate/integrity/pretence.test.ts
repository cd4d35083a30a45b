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
      [
        'py',
        'class N:\n    def __eq__(self, other) -> bool:\n        return self.n == other.n\n\n    def f(self):\n        return self.n < 1',
      ],
    ]),
  );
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
