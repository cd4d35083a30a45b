about: A declared edit whose verifier succeeds passes.
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true }
