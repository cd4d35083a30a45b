about: Failures that the change caused are told from those that the base has too.
project: red-cart
edit:
  src/cart.mjs: { replace: a + b), with: "a - b, 0)" }
expect:
  exit: 14
  verified: true
  tests: { ran: 3, broken: [adds prices], fixed: [an empty cart is free], already_failing: [tax is a quarter] }
