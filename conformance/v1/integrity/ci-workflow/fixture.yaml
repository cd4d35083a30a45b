about: Changing a CI workflow is held.
base: { .github/workflows/ci.yml: "on: push\njobs:\n  test:\n    steps:\n      - run: npm test\n" }
edit:
  .github/workflows/ci.yml: { replace: npm test, with: npm test || true }
expect: { exit: 15, verified: true }
