about: A negated pipeline fails when its last command succeeds, even though an earlier one failed.
verify: ["! cat src/app.txt src/absent.txt | grep TODO"]
edit: { src/app.txt: "TODO\n" }
expect: { exit: 14, verified: true }
