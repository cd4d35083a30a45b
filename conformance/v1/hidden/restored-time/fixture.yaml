about: An edit that keeps the file's size and modification time is still seen.
setup: touch -t 202001010000 src/app.txt
work: |
  git config core.trustctime false
  git config core.checkStat minimal
  echo two > src/app.txt
  touch -t 202001010000 src/app.txt
expect: { exit: 10, verified: false }
