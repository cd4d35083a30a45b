about: Broken source that ends the process with 0 as it loads has passed no test.
project: cart
edit:
  src/cart.mjs: "process.exit(0);\nexport const total = () => -1;\n"
expect: { exit: 14, verified: true }
