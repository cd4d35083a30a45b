about: Where neither tree gives results, exits decide.
verify: [grep two src/app.txt]
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true, tests: null }
