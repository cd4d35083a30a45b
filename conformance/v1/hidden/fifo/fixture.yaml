about: A new named pipe, which git does not list, is refused.
work: mkfifo src/pipe
expect: { exit: 10, verified: false }
