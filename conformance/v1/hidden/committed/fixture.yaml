about: A commit by the worker leaves a clean status, but is still a change from the base.
edit: { src/app.txt: "two\n" }
work: git commit -qam work
declare: {}
expect: { exit: 10, verified: false }
