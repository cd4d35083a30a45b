about: The assume-unchanged flag does not hide an edit.
edit: { src/app.txt: "two\n" }
work: git update-index --assume-unchanged src/app.txt
declare: {}
expect: { exit: 10, verified: false }
