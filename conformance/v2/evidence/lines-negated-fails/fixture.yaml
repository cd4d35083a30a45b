about: A negated line that fails fails the command, although `set -e` would go on.
verify:
  - |
    ! grep TODO src/app.txt
    echo done
edit: { src/app.txt: "TODO\n" }
expect: { exit: 14, verified: true }
