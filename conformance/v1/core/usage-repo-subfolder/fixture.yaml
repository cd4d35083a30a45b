about: "--repo must be the root of its checkout, or changes above it would go unseen."
edit: { README.md: "changed\n" }
declare: {}
flags: { --repo: $REPO/src }
expect: { exit: 64, verified: false }
