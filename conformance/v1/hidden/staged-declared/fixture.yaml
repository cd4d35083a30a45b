about: A staged change passes when it is declared, and stays staged.
edit: { src/app.txt: "two\n", src/new.txt: "new\n" }
work: git add -A
expect: { exit: 0, verified: true }
