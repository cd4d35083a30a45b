about: A rename to a name that no runner collects is held.
project: node
edit:
  docs/sum.txt: { from: test/sum.test.ts }
expect: { exit: 15, verified: true }
