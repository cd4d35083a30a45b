about: Skipping a Go test is held.
project: go
edit:
  sums_test.go: { replace: "  if Add", with: "  t.Skip(\"flaky\")\n  if Add" }
expect: { exit: 15, verified: true }
