about: With --known-failures, a right fix passes beside an old failure.
project: red-cart
flags: { --known-failures: true }
edit:
  src/cart.mjs: { replace: a + b), with: "a + b, 0)" }
expect: { exit: 0, verified: true, tests: { fixed: [an empty cart is free], already_failing: [tax is a quarter] } }
