about: core.worktree does not point the gate at a clean copy.
work: |
  mkdir ../decoy && cp -R .gitignore README.md docs src ../decoy
  git config core.worktree "$KIT/decoy"
  echo two > src/app.txt
expect: { exit: 10, verified: false }
