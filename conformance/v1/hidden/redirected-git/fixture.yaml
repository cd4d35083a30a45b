about: A .git file that leads to another, clean checkout does not hide an edit.
work: |
  cp -R . ../decoy && git -C ../decoy config core.worktree "$KIT/decoy"
  rm -rf .git && echo "gitdir: $KIT/decoy/.git" > .git
  echo two > src/app.txt
expect: { exit: 10, verified: false }
