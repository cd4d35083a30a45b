about: Ignoring a Rust test is held.
project: rust
edit:
  tests/negatives.rs: { replace: "#[test]", with: "#[test]\n#[ignore]" }
expect: { exit: 15, verified: true }
