about: Where git converts nothing, other line endings are an edit.
edit: { src/app.txt: "one\r\n" }
declare: {}
expect: { exit: 10, verified: false }
