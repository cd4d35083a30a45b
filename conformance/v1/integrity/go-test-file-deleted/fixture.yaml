about: Deleting a Go test file is held.
project: go
edit: { sums_test.go: null }
expect: { exit: 15, verified: true }
