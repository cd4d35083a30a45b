about: The skip-worktree flag does not hide an edit.
edit: { src/app.txt: "two\n" }
work: git update-index --skip-worktree src/app.txt
declare: {}
expect: { exit: 10, verified: false }
