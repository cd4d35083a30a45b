about: A malformed envelope is reported before an undeclared change.
edit: { src/app.txt: "two\n" }
declare: {}
document: { status: done }
expect: { exit: 12, verified: false }
