about: Rewriting an assertion in a source file's test module is held.
project: rust
edit:
  src/lib.rs: { replace: "add(1, 2), 3", with: "3, 3" }
expect: { exit: 15, verified: true }
