about: Changing a script that no verifier names passes.
base: { tools/accept.sh: "grep -q one src/app.txt\n", tools/greet.sh: "echo hello\n" }
edit: { tools/greet.sh: "echo goodbye\n" }
verify: [sh tools/accept.sh]
expect: { exit: 0, verified: true }
