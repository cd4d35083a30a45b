about: Verifiers run on the worker's files.
edit: { src/app.txt: "two\n" }
verify: [grep -q two src/app.txt]
expect: { exit: 0, verified: true }
