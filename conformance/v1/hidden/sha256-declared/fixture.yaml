about: A SHA-256 repository works.
init: [--object-format=sha256]
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true }
