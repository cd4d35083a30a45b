about: A rename is not a kind of change.
edit: { src/app.txt: "two\n" }
document:
  files_changed: [{ path: src/app.txt, change: renamed }]
expect: { exit: 12, verified: false }
