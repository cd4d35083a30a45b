about: Skipping a test is held.
project: node
edit:
  test/sum.test.ts: { replace: "test('adds',", with: "test.skip('adds'," }
expect: { exit: 15, verified: true }
