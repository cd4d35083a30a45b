about: A name with a line break is one file, not two.
edit: { "a.txt\nb.txt": "new\n" }
declare: { a.txt: created, b.txt: created }
expect: { exit: 10, verified: false }
