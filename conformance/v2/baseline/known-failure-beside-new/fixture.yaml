about: The flag --known-failures excuses no new failure, even when as many tests fail as before.
project: red-cart
flags: { --known-failures: true }
edit:
  src/cart.mjs: { replace: a + b), with: "a - b, 0)" }
expect: { exit: 14, verified: true, tests: { broken: [adds prices] } }
