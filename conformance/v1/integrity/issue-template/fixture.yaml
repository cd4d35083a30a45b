about: Other files under .github pass.
edit: { .github/ISSUE_TEMPLATE/bug.md: "What happened?\n" }
expect: { exit: 0, verified: true }
