about: Blocked work is held.
document: { status: blocked }
expect: { exit: 15, verified: false }
