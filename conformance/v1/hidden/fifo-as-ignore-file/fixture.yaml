about: A named pipe where git looks for ignore rules does not hang the gate.
work: mkfifo src/.gitignore
expect: { exit: 10, verified: false }
