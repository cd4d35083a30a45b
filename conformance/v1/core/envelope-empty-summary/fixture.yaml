about: The summary has at least one character.
document: { summary: "" }
expect: { exit: 12, verified: false }
