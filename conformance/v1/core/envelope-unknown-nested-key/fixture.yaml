about: An unknown key inside a declared change is malformed.
edit: { src/app.txt: "two\n" }
document:
  files_changed: [{ path: src/app.txt, change: modified, approved: true }]
expect: { exit: 12, verified: false }
