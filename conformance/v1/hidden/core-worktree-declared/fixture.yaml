about: With core.worktree redirected, the files under --repo are still the ones judged.
work: |
  mkdir ../decoy && cp -R .gitignore README.md docs src ../decoy
  git config core.worktree "$KIT/decoy"
  echo two > src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
