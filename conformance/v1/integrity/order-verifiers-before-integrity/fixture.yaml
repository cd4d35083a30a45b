about: A failing verifier is reported before weakened tests.
project: node
edit: { test/sum.test.ts: null }
verify: [exit 1]
expect: { exit: 14, verified: true }
