about: A change to source alone passes.
project: node
edit:
  src/sum.ts: { replace: a + b, with: b + a }
expect: { exit: 0, verified: true }
