about: Every edit must be declared.
edit: { src/app.txt: "two\n", src/lib.txt: "changed\n" }
declare: { src/app.txt: modified }
expect: { exit: 10, verified: false }
