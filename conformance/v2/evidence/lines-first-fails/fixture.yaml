about: A failure on the first line of a command fails it.
verify:
  - |
    grep one src/app.txt
    echo done
edit: { src/app.txt: "two\n" }
expect: { exit: 14, verified: true }
