about: A linked worktree whose .git file now leads to a sibling's is not the checkout that was handed out.
work: |
  cd .. && mv repo main
  git -C main worktree add -q -b job "$REPO"
  git -C main worktree add -q -b other "$KIT/sibling"
  cp sibling/.git repo/.git
  echo two > repo/src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 10, verified: false }
