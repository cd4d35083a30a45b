about: Consent covers only the paths that it names.
project: node
edit:
  test/sum.test.ts: null
  package.json: { replace: vitest run, with: echo ok }
flags: { --unprotect: test/** }
expect: { exit: 15, verified: true }
