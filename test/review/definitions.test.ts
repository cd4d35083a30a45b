import { expect, test } from 'vitest';
import { definitionsIn } from '../../src/review/target/definitions.ts';

test.each([
  [
    'a.js',
    '// function no() {}\nconst s = require("s");\nexport const f = () => {\n  const local = 1;\n};\nA.prototype.g = function () {};',
    'f 3-5, A.g 6-6',
  ],
  [
    'a.ts',
    'interface I {}\nexport class A<T> {\n  @bound\n  m(): string { return "}"; }\n  h = () => 1;\n}',
    'I 1-1, A 2-6, A.m 3-4, A.h 5-5',
  ],
  ['a.tsx', 'function View() {\n  return <p>}</p>;\n}', 'View 1-3'],
  ['a.py', 'class A:\n    @cached\n    async def m(self):\n        """def no():"""\n\nx = 1', 'A 1-4, A.m 2-4'],
  ['a.go', 'package a\ntype S struct{}\nfunc (s *S[T]) M() {\n}\nfunc F() {}', 'S 2-2, S.M 3-4, F 5-5'],
  [
    'a.rs',
    "struct S;\nimpl<'a> T for S<'a> {\n    #[inline]\n    fn m(&'a self) {}\n}\nmod elsewhere;",
    'S 1-1, S 2-5, S.m 3-4',
  ],
  ['A.java', 'class A {\n  @Override\n  void m() {\n  }\n}', 'A 1-5, A.m 2-4'],
  ['a.cs', 'class A {\n  void M() {}\n}', 'A 1-3, A.M 2-2'],
  ['a.rb', 'class A\n  def ok?\n  end\nend', 'A 1-4, A.ok? 2-3'],
  ['a.php', '<?php\nfunction f() {\n}', 'f 2-3'],
  ['a.cpp', 'struct S *p;\nchar *A::m(int x) {\n}', 'A.m 2-3'],
  ['a.sh', 'f() {\n  true\n}', 'f 1-3'],
])('%s', async (path, text, expected) => {
  const definitions = await definitionsIn(path, text);
  expect(definitions.map(({ names, range }) => `${names.join('.')} ${range.join('-')}`).join(', ')).toBe(expected);
});
