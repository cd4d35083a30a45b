about: An edit with a restored modification time passes when it is declared.
setup: touch -t 202001010000 src/app.txt
work: |
  git config core.trustctime false
  git config core.checkStat minimal
  echo two > src/app.txt
  touch -t 202001010000 src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 0, verified: true }
