about: Extracting an argument to a local passes.
project: node
edit:
  test/sum.test.ts:
    replace: "  expect(sum(-1, -2)).toBe(-3);\n"
    with: "  const debt = -2;\n  expect(sum(-1, debt)).toBe(-3);\n"
expect: { exit: 0, verified: true }
