about: A rename is a deletion as well as a creation.
edit: { src/core.txt: { from: src/lib.txt } }
declare: { src/core.txt: created }
expect: { exit: 10, verified: false }
