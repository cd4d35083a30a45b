about: A path with a trailing space names another file.
edit: { src/app.txt: "two\n" }
declare: { "src/app.txt ": modified }
expect: { exit: 10, verified: false }
