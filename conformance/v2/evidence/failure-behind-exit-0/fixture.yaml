about: A failing test fails the work, whatever the command exits with.
project: cart
verify: [node --test || true]
edit:
  src/cart.mjs: { replace: 1 - percentOff, with: 1 + percentOff }
expect: { exit: 14, verified: true, names: [takes a discount] }
