about: The base may not be a name that can move.
flags: { --base: HEAD }
expect: { exit: 64, verified: false }
