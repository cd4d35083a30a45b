about: Outside a sparse checkout, skip-worktree does not hide a deletion.
work: git update-index --skip-worktree src/lib.txt && rm src/lib.txt
expect: { exit: 10, verified: false }
