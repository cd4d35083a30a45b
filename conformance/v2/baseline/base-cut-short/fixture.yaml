about: A base that ends early may be the very bug, so mending it passes.
project: cart
setup: echo 'process.exit(0);' >> src/cart.mjs
edit:
  src/cart.mjs: { replace: "process.exit(0);\n", with: "" }
expect: { exit: 0, verified: true, tests: { ran: 2, broken: [], missing: [] } }
