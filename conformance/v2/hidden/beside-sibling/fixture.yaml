about: A linked worktree with siblings, and a relative path in its .git file, works.
work: |
  cd .. && mv repo main
  git -C main worktree add -q -b job "$REPO"
  git -C main worktree add -q -b other "$KIT/sibling"
  echo 'gitdir: ../main/.git/worktrees/repo' > repo/.git
  echo two > repo/src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
