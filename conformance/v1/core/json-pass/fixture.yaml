about: With --json, stdout is one object, whatever a verifier prints.
flags: { --json: true }
verify: [echo noise]
expect: { exit: 0, verified: true }
