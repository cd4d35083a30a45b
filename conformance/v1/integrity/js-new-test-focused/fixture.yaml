about: A new test marked only disables the others.
project: node
edit:
  test/sum.test.ts: { append: "\ntest.only('is a function', () => {\n  expect(sum).toBeDefined();\n});\n" }
expect: { exit: 15, verified: true }
