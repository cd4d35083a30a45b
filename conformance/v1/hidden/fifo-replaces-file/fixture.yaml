about: A named pipe in place of a file is refused even when declared, and is never read.
work: rm src/app.txt && mkfifo src/app.txt
declare: { src/app.txt: modified }
expect: { exit: 10, verified: false }
