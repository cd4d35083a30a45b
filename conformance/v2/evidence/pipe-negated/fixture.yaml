about: A negated pipeline passes when its last command fails.
verify: ["! cat src/app.txt | grep -q TODO"]
edit: { src/app.txt: "two\n" }
expect: { exit: 0, verified: true }
