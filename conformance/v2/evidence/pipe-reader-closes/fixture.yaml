about: A writer whose reader has closed the pipe has not failed.
verify: [yes | head -n 1]
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true }
