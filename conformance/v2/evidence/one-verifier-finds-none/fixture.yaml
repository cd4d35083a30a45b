about: One verifier may find no test, if another runs some.
project: cart
verify: [cd src && node --test, node --test]
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
expect: { exit: 0, verified: true }
