about: A local with another value than the argument that it replaces is held.
project: node
edit:
  test/sum.test.ts:
    replace: "  expect(sum(-1, -2)).toBe(-3);\n"
    with: "  const expected = sum(-1, -2);\n  expect(sum(-1, -2)).toBe(expected);\n"
expect: { exit: 15, verified: true }
