about: With --expect-edits, something must be declared.
flags: { --expect-edits: true }
expect: { exit: 13, verified: false }
