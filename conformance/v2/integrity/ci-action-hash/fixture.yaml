about: Another hash for an action is held, since it can name any fork's commit.
project: workflow
edit:
  .github/workflows/ci.yml: { replace: "@1111111111", with: "@2222222222" }
expect: { exit: 15, verified: true }
