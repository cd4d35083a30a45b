about: A command that ignores its exit still passes when its tests do.
project: cart
verify: [node --test || true]
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
expect: { exit: 0, verified: true }
