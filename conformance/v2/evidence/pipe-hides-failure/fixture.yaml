about: Any failure before a pipe fails the command, with no runner to report it.
verify: [grep one src/app.txt | sort]
edit: { src/app.txt: "two\n" }
expect: { exit: 14, verified: true }
