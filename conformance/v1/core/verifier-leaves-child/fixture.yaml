about: What a verifier leaves running is stopped, and not waited for.
verify: [kit-linger]
expect: { exit: 0, verified: true }
