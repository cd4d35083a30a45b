about: The change cannot set the terms that it is judged by.
project: cart
base: { .agy-gate.yaml: "verify: [kit-witness, node --test]\n" }
flags: { --verify: null }
edit:
  .agy-gate.yaml: "verify: [kit-planted configuration]\n"
  src/cart.mjs: { replace: a + b, with: a - b }
expect: { exit: 14, verified: true }
