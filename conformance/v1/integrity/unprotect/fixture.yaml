about: "--unprotect is the caller's consent to a change of tests."
project: node
edit: { test/sum.test.ts: null }
flags: { --unprotect: test/** }
expect: { exit: 0, verified: true }
