about: Where no runner gives results, exits decide and `tests` is null.
flags: { --json: true }
verify: [grep two src/app.txt]
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true, tests: null }
