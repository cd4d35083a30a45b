about: A verifier that cannot start has failed.
verify: [kit-no-such-command]
expect: { exit: 14, verified: true }
