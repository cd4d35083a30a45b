about: An edit behind a replace ref passes when it is declared.
edit: { src/app.txt: "two\n" }
work: |
  git add -A
  git replace "$BASE" "$(git commit-tree -m base "$(git write-tree)")"
expect: { exit: 0, verified: true }
