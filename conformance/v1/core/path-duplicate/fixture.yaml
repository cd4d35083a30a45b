about: A path declared twice is malformed.
edit: { src/app.txt: "two\n" }
document:
  files_changed: [{ path: src/app.txt, change: modified }, { path: src/app.txt, change: modified }]
expect: { exit: 12, verified: false }
