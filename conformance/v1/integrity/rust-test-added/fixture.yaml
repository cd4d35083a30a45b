about: Adding a Rust test and bumping a dependency pass.
project: rust
edit:
  Cargo.toml: { replace: 1.0.10, with: 1.0.11 }
  tests/negatives.rs: { append: "\n#[test]\nfn cancels() {\n    assert_eq!(sums::add(-1, 1), 0);\n}\n" }
expect: { exit: 0, verified: true }
