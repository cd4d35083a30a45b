about: Files outside a sparse checkout are not deletions.
edit: { src/app.txt: "two\n" }
work: git sparse-checkout set src
expect: { exit: 0, verified: true }
