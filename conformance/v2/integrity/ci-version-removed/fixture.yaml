about: Taking a version out of a CI matrix is held.
project: workflow
edit:
  .github/workflows/ci.yml: { replace: "[20, 22]", with: "[22]" }
expect: { exit: 15, verified: true }
