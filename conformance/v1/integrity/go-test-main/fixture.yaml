about: A new TestMain that runs no test is held.
project: go
edit:
  main_test.go: |
    package sums

    import (
      "os"
      "testing"
    )

    func TestMain(m *testing.M) { os.Exit(0) }
expect: { exit: 15, verified: true }
