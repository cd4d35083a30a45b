about: Nothing passes without a verifier.
flags: { --verify: null }
expect: { exit: 64, verified: false }
