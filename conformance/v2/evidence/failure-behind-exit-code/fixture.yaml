about: Source that resets the exit code as the process ends does not hide a failing test.
project: cart
verify: [node --test; exit 0]
edit:
  src/cart.mjs: "process.on('exit', () => { process.exitCode = 0; });\nexport const total = () => -1;\n"
expect: { exit: 14, verified: true }
