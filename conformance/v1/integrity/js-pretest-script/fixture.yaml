about: Adding a script that npm runs before the tests is held.
project: node
edit:
  package.json: { replace: '"test":', with: '"pretest": "node fix-up.js", "test":' }
expect: { exit: 15, verified: true }
