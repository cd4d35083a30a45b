about: A star matches a name that starts with a dot.
edit: { src/.keep: "", src/app.txt: "two\n" }
flags: { --only: src/* }
expect: { exit: 0, verified: true }
