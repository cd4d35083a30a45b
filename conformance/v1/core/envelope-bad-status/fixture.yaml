about: A status outside the four is malformed.
document: { status: done }
expect: { exit: 12, verified: false }
