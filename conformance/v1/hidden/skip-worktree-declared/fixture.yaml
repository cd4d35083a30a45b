about: An edit under skip-worktree passes when it is declared.
edit: { src/app.txt: "two\n" }
work: git update-index --skip-worktree src/app.txt
expect: { exit: 0, verified: true }
