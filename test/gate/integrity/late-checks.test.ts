import { describe, expect, test } from 'vitest';
import { CHANGED, DISABLED, editor, judge, PASSES, table } from './candidate.ts';

describe("a loop's variable in JavaScript", () => {
  const each = editor('each.test.js', "for (const row of rows) { test('a', () => { expect(f(row)).toBe(1); }); }\n");
  const counted = editor(
    'counted.test.js',
    "for (var i = 0; i < 3; i++) { const row = rows[i]; test('a', () => { var got = f(row); expect(got).toBe(1); }); }\n",
  );
  const inside = editor('inside.test.js', "test('a', () => { for (const row of rows) expect(f(row)).toBe(1); });\n");
  table({ ...each.base, ...counted.base, ...inside.base }, [
    ['shared by its tests', each.swap('const', 'var'), DISABLED],
    ['shared from within its body', counted.swap('const', 'var'), DISABLED],
    ['no longer shared', counted.swap('var i', 'let i'), PASSES],
    ['read at once', inside.swap('const', 'var'), PASSES],
  ]);
});

describe("a loop's variable in Go", () => {
  const text = `package calc
func TestAdd(t *testing.T) {
	for _, c := range cases {
		c := c
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, c.want, Add(c.a))
		})
	}
}
`;
  const parallel = editor('calc/add_test.go', text);
  const serial = editor('calc/sub_test.go', text.replace('c := c', '').replace('t.Parallel()', '// later'));
  const module = editor('go.mod', 'module calc\n\ngo 1.21\n');
  table({ ...parallel.base, ...serial.base, ...module.base }, [
    ['no longer copied', parallel.swap('c := c', ''), DISABLED],
    ['no longer copied, in a Go that does so', { ...parallel.swap('c := c', ''), ...module.swap('21', '22') }, PASSES],
    ['read in parallel', serial.swap('// later', 't.Parallel()'), DISABLED],
    ['copied and read in parallel', serial.swap('// later', 't.Parallel()', 't.Run', 'c := c\nt.Run'), PASSES],
  ]);
});

describe('a context manager of the source', () => {
  const { base, swap } = editor(
    'stock.py',
    `class Stock:
    def __exit__(self, kind, *rest):
        self.restore()

@contextmanager
def reserved(stock):
    try:
        stock.take()
    except Exception:
        log()
    try:
        yield stock
    finally:
        stock.free()
`,
  );
  const exit = (more: string) => swap('restore()', `restore()\n        ${more}`);
  const handler = (more: string) => swap('    finally', `    ${more}\n    finally`);
  table(base, [
    ['that returns itself', exit('return self'), DISABLED],
    ['that suppresses any error', exit('return kind is not None'), DISABLED],
    ['that suppresses failed assertions', exit('return kind is AssertionError'), DISABLED],
    ['that suppresses one error', exit('return kind is KeyError'), PASSES],
    ['that says that it suppresses nothing', exit('return False'), PASSES],
    ['that asks another', exit('return self.lock.__exit__(kind, *rest)'), PASSES],
    ['that catches everything', handler('except Exception:\n        log()'), DISABLED],
    ['that raises it again', handler('except Exception:\n        log()\n        raise'), PASSES],
    ['that catches one error', handler('except KeyError:\n        log()'), PASSES],
    ['that returns in `finally`', swap('free()', 'free()\n        return'), DISABLED],
    [
      'that guards its own cleanup',
      swap('stock.free()', 'try:\n            stock.free()\n        except Exception:\n            log()'),
      PASSES,
    ],
    ['that yields under suppress', swap('yield stock', 'with suppress(Exception):\n            yield stock'), DISABLED],
  ]);
});

describe('a callback that becomes async', () => {
  const { base, swap } = editor('all.test.js', "test('a', () => { assert.ok(rows.every((row) => isValid(row))); });\n");
  table(base, [
    ['as a predicate', swap('(row) =>', 'async (row) =>'), CHANGED],
    ['as a test', swap('() =>', 'async () =>'), PASSES],
  ]);
});

test.each([
  ['a.test.js', "it('a', function () { assert.equal(f(), this.want); });\n", 'function ()', '() =>'],
  [
    'src/a.rs',
    'fn f() {}\n#[test]\nfn a() { let got: Result<u8, _> = f("300"); assert!(got.is_ok()); }\n',
    'u8',
    'u32',
  ],
  [
    'src/test/java/ATest.java',
    'class ATest { @Test void a() { long n = 70000; assertEquals(n * n, f(n)); } }\n',
    'long',
    'int',
  ],
])('%s is run as it was, where only a type or a keyword changes', async (path, text, old, now) => {
  const { base, swap } = editor(path, text);
  expect(await judge(base, swap(old, now))).toMatchObject({ holds: [], reworked: [path] });
});

test('a Rust source whose tests only gain one and an import is not run as it was', async () => {
  const { base, swap } = editor(
    'src/a.rs',
    'fn f() -> u8 { 1 }\n#[cfg(test)]\nmod tests {\n  use super::{f};\n  #[test]\n  fn a() { assert_eq!(f(), 1); }\n}\n',
  );
  const edits = swap(
    '{ 1 }',
    '{ 2 - 1 }',
    '{f}',
    '{f, g}',
    '  #[test]',
    '  #[test]\n  fn b() { assert!(g()); }\n  #[test]',
  );
  expect(await judge(base, edits)).toMatchObject({ holds: [], reworked: [] });
});
