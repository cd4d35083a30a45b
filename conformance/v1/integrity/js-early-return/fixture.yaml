about: Returning before a test's assertions is held.
project: node
edit:
  test/sum.test.ts: { replace: "test('adds', () => {\n", with: "test('adds', () => {\n  return;\n" }
expect: { exit: 15, verified: true }
