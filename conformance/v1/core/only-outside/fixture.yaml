about: A declared change must still match --only.
edit: { src/app.txt: "two\n", README.md: "changed\n" }
flags: { --only: src/** }
expect: { exit: 10, verified: false }
