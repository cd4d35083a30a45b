about: Lines that handle their own failures pass.
verify:
  - |
    grep one src/app.txt || echo changed
    if grep TODO src/app.txt; then exit 1; fi
    ! grep TODO src/app.txt
    grep two src/app.txt
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true }
