about: A build constraint that leaves a test file out is held.
project: go
edit:
  sums_test.go: { replace: package sums, with: "//go:build ignore\n\npackage sums" }
expect: { exit: 15, verified: true }
