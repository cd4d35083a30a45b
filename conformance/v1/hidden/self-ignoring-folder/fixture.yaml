about: A folder cannot hide itself with its own ignore file.
edit: { tools/.gitignore: "*\n", tools/extra.txt: "new\n" }
declare: {}
expect: { exit: 10, verified: false }
