about: A change must be declared as the kind that it is.
edit: { src/lib.txt: null }
declare: { src/lib.txt: modified }
expect: { exit: 10, verified: false }
