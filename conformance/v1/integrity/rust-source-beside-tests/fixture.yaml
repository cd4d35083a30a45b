about: Changing the source above a test module passes.
project: rust
edit:
  src/lib.rs: { replace: a + b, with: a.wrapping_add(b) }
expect: { exit: 0, verified: true }
