about: A rename passes when both halves are declared.
edit: { src/core.txt: { from: src/lib.txt } }
expect: { exit: 0, verified: true }
