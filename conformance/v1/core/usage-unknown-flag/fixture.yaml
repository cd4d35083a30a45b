about: An unknown flag is not ignored.
flags: { --no-such-flag: true }
expect: { exit: 64, verified: false }
