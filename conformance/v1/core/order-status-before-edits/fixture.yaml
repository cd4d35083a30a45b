about: Blocked work is held, though edits were expected.
document: { status: blocked }
flags: { --expect-edits: true }
expect: { exit: 15, verified: false }
