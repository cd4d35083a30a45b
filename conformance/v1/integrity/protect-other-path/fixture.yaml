about: "--protect holds nothing else."
edit: { src/app.txt: "two\n" }
flags: { --protect: docs/** }
expect: { exit: 0, verified: true }
