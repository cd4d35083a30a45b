about: The flag --known-failures does not excuse a command whose later step never ran.
project: red-cart
flags: { --known-failures: true }
verify: [node --test && ! grep TODO src/cart.mjs]
edit:
  src/cart.mjs: { replace: a + b);, with: "a + b, 0); // TODO" }
expect: { exit: 14, verified: true }
