about: Every new file must be declared, however deep.
edit: { new/deep/file.txt: "new\n" }
declare: {}
expect: { exit: 10, verified: false }
