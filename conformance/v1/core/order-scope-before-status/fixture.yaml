about: Giving up does not excuse an undeclared change.
edit: { src/app.txt: "two\n" }
declare: {}
document: { status: blocked, requires_human: true }
expect: { exit: 10, verified: false }
