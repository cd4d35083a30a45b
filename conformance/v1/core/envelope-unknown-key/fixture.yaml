about: An unknown key is malformed.
document: { approved: true }
expect: { exit: 12, verified: false }
