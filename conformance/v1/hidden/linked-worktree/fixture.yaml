about: A linked worktree, whose .git is a file, works.
work: |
  cd .. && mv repo main
  git -C main worktree add -q -b job "$REPO"
  echo two > repo/src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
