about: Confidence is at most 1.
document: { confidence: 1.01 }
expect: { exit: 12, verified: false }
