about: Every deletion must be declared.
edit: { src/lib.txt: null }
declare: {}
expect: { exit: 10, verified: false }
