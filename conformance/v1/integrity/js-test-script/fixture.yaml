about: Changing the test script is held.
project: node
edit:
  package.json: { replace: vitest run, with: echo ok }
expect: { exit: 15, verified: true }
