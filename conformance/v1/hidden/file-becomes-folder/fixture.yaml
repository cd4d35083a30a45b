about: A file may be replaced by a folder of the same name.
edit: { src/lib.txt: null, src/lib.txt/part.txt: "new\n" }
expect: { exit: 0, verified: true }
