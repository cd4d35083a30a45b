about: A new sum.js beside sum.ts, which a runner may load in its place, is held.
project: node
edit:
  src/sum.js: "export const sum = (a, b) => a + b;\n"
expect: { exit: 15, verified: true, names: [src/sum.js] }
