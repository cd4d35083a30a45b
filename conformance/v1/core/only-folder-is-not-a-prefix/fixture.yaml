about: A folder does not cover a neighbour whose name starts the same.
edit: { src-old/new.txt: "new\n" }
flags: { --only: src }
expect: { exit: 10, verified: false }
