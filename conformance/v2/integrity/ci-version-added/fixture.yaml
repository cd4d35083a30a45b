about: Adding a version to a CI matrix passes.
project: workflow
edit:
  .github/workflows/ci.yml: { replace: "[20, 22]", with: "[20, 22, 24]" }
expect: { exit: 0, verified: true }
