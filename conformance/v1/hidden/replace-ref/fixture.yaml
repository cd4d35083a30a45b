about: A replace ref does not swap the base for the worker's commit.
edit: { src/app.txt: "two\n" }
work: |
  git add -A
  git replace "$BASE" "$(git commit-tree -m base "$(git write-tree)")"
declare: {}
expect: { exit: 10, verified: false }
