about: A filter that leaves every test out has shown nothing.
project: cart
verify: [node --test --test-name-pattern=shipping]
edit:
  src/cart.mjs: { replace: a + b, with: a - b }
expect: { exit: 14, verified: true }
