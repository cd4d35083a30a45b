about: Adding tests, to an existing file or a new one, passes.
project: node
edit:
  test/sum.test.ts: { append: "\ntest('does not skip halves', () => {\n  expect(sum(0.5, 0.5)).toBe(1);\n});\n" }
  test/more.test.js: "import { expect, test } from 'vitest';\n\ntest('holds', () => expect(1 + 1).toBe(2));\n"
expect: { exit: 0, verified: true }
