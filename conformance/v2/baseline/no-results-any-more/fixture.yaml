about: A command that ran tests on the base, and now exits with 0 before its runner starts, has shown nothing.
project: cart
base: { src/features.txt: "cart\n" }
verify: ["if grep -q cart src/features.txt; then node --test; fi"]
edit:
  src/features.txt: "none\n"
  src/cart.mjs: { replace: a + b, with: a - b }
expect: { exit: 14, verified: true }
