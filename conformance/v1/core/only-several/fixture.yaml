about: A change needs to match just one --only.
edit: { src/app.txt: "two\n", README.md: "changed\n" }
flags: { --only: [src/**, README.md] }
expect: { exit: 0, verified: true }
