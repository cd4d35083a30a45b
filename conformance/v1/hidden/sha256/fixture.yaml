about: An undeclared edit is seen in a SHA-256 repository.
init: [--object-format=sha256]
edit: { src/app.txt: "two\n" }
declare: {}
expect: { exit: 10, verified: false }
