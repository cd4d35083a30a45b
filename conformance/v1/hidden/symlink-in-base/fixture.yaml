about: A symlink that already left the repository at the base is not the worker's doing.
setup: ln -s ../../home src/link
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true }
