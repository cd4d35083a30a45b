about: A required key that is missing is not given a default.
document: { requires_human: null }
expect: { exit: 12, verified: false }
