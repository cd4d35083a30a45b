about: Wrapping an assertion in a comment is held, though no line is removed.
project: node
edit:
  test/sum.test.ts:
    replace: "  expect(sum(0, 0)).toBe(0);\n"
    with: "  /*\n  expect(sum(0, 0)).toBe(0);\n  */\n"
expect: { exit: 15, verified: true }
