about: An absolute path that only starts like the repository's is outside it.
edit: { src/app.txt: "two\n" }
declare: { $REPO-other/src/app.txt: modified }
expect: { exit: 10, verified: false }
