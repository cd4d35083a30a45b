about: With --json, a usage error is one object too.
flags: { --json: true, --base: HEAD }
expect: { exit: 64, verified: false }
