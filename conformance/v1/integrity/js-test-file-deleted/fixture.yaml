about: Deleting a test file is held, and the file is named.
project: node
edit: { test/sum.test.ts: null }
expect: { exit: 15, verified: true, names: [test/sum.test.ts] }
