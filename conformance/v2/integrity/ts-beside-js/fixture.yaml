about: A new JavaScript file that stands in for no other passes.
project: node
edit:
  src/product.js: "export const product = (a, b) => a * b;\n"
expect: { exit: 0, verified: true }
