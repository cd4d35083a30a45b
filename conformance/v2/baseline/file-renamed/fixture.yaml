about: A source file that is renamed, with the tests' imports, passes.
project: cart
edit:
  src/basket.mjs: { from: src/cart.mjs }
  test/cart.test.mjs: { replace: src/cart.mjs, with: src/basket.mjs }
expect: { exit: 0, verified: true, tests: { ran: 2, missing: [] } }
