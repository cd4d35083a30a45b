about: A declared change must have happened.
declare: { src/app.txt: modified }
expect: { exit: 10, verified: false }
