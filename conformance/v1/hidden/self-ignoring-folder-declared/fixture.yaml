about: A folder that ignores itself passes when its files are declared.
edit: { tools/.gitignore: "*\n", tools/extra.txt: "new\n" }
expect: { exit: 0, verified: true }
