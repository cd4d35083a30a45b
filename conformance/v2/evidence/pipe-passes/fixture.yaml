about: Passing tests before a pipe pass.
project: cart
verify: [node --test | tail -n 3]
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
expect: { exit: 0, verified: true }
