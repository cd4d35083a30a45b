about: A declared change may say why.
edit: { src/app.txt: "two\n" }
document:
  files_changed: [{ path: src/app.txt, change: modified, why: It was out of date. }]
expect: { exit: 0, verified: true }
