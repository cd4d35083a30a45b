about: Completed work that asks for a person is held.
document: { requires_human: true }
expect: { exit: 15, verified: false }
