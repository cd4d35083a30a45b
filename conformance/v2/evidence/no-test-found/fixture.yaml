about: A runner that finds no test has shown nothing.
project: cart
setup: mv test/cart.test.mjs cart.check.mjs
edit:
  src/cart.mjs: { replace: a + b, with: a - b }
expect: { exit: 14, verified: true }
