about: Types are not converted.
document: { requires_human: "false" }
expect: { exit: 12, verified: false }
