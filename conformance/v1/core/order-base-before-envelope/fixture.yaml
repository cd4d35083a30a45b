about: A bad base is reported before a malformed envelope.
document: { status: done }
flags: { --base: main }
expect: { exit: 64, verified: false }
