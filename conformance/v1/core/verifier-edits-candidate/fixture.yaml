about: A verifier may not change a file again that the worker declared.
edit: { src/app.txt: "two\n" }
verify: [echo six > src/app.txt]
expect: { exit: 14, verified: true, may_change: [src/app.txt] }
