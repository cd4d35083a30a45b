about: A path may be absolute inside the repository.
edit: { src/app.txt: "two\n" }
declare: { $REPO/src/app.txt: modified }
expect: { exit: 0, verified: true }
