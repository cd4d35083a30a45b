about: Partial work is held.
edit: { src/app.txt: "two\n" }
document: { status: partial }
expect: { exit: 15, verified: false }
