about: A single star does not cross a slash.
edit: { src/deep/new.txt: "new\n" }
flags: { --only: src/* }
expect: { exit: 10, verified: false }
