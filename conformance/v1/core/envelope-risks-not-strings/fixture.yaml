about: Risks are a list of strings.
document: { risks: [{ text: none }] }
expect: { exit: 12, verified: false }
