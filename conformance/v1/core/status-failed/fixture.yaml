about: Failed work is held.
document: { status: failed }
expect: { exit: 15, verified: false }
