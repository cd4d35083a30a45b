about: A rename that keeps the tests passes.
project: node
edit:
  test/addition.test.ts: { from: test/sum.test.ts }
expect: { exit: 0, verified: true }
