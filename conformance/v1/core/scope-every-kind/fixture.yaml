about: A creation, an edit and a deletion pass when each is declared.
edit: { new/deep/file.txt: "new\n", src/app.txt: "two\n", src/lib.txt: null }
expect: { exit: 0, verified: true }
