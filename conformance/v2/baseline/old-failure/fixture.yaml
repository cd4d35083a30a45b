about: An old failure still rejects, since the task may have been to fix it.
project: red-cart
edit:
  src/cart.mjs: { replace: a + b), with: "a + b, 0)" }
expect: { exit: 14, verified: true, tests: { broken: [], already_failing: [tax is a quarter] } }
