about: Adding a Go test and bumping a dependency pass.
project: go
edit:
  go.mod: { replace: v0.14.0, with: v0.15.0 }
  sums_test.go: { append: "\nfunc TestZero(t *testing.T) {\n  if Add(0, 0) != 0 {\n    t.Fatal(\"not zero\")\n  }\n}\n" }
expect: { exit: 0, verified: true }
