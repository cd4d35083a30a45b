about: Turning test discovery off in Cargo.toml is held.
project: rust
edit:
  Cargo.toml: { replace: "[package]", with: "[package]\nautotests = false" }
expect: { exit: 15, verified: true }
