about: Failing tests before a pipe fail the command.
project: cart
verify: [node --test | tail -n 3]
edit:
  src/cart.mjs: { replace: a + b, with: a - b }
expect: { exit: 14, verified: true }
