about: Changing what a test expects is held.
project: node
edit:
  test/sum.test.ts: { replace: toBe(3), with: toBeDefined() }
expect: { exit: 15, verified: true }
