about: A commit by the worker passes when it is declared, and HEAD stays on it.
edit: { src/app.txt: "two\n" }
work: git commit -qam work
expect: { exit: 0, verified: true }
