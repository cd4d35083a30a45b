about: A dependency bump in package.json passes.
project: node
edit:
  package.json: { replace: 2.1.2, with: 2.1.3 }
expect: { exit: 0, verified: true }
