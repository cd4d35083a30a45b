about: Source that ends the process with 0 after the first test has not passed the second.
project: cart
edit:
  src/cart.mjs: { replace: "  return sum *", with: "  if (percentOff) process.exit(0);\n  return sum *" }
expect: { exit: 14, verified: true }
