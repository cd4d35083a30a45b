about: A verifier that dies of a signal has failed.
verify: [kill -KILL $$]
expect: { exit: 14, verified: true }
