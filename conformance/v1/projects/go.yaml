verify: [go test ./...]
stubs: [go]
files:
  go.mod: |
    module example.com/sums

    go 1.22

    require golang.org/x/text v0.14.0
  sums.go: |
    package sums

    func Add(a, b int) int { return a + b }
  sums_test.go: |
    package sums

    import "testing"

    func TestAdd(t *testing.T) {
      if Add(1, 2) != 3 {
        t.Fatal("wrong sum")
      }
    }
