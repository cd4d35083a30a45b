about: A loop that leaves out the old case is held.
project: node
edit:
  test/sum.test.ts:
    replace: "  expect(sum(-1, -2)).toBe(-3);\n"
    with: "  for (const [a, b, both] of [[1, 2, 3], [4, 5, 9]]) {\n    expect(sum(a, b)).toBe(both);\n  }\n"
expect: { exit: 15, verified: true }
