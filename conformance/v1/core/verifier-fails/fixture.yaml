about: One failing verifier is enough, even if a later one succeeds.
verify: [exit 3, "true"]
expect: { exit: 14, verified: true }
