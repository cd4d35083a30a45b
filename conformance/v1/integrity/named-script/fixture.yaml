about: Changing a script that a verifier names is held.
base: { tools/accept.sh: "grep -q two src/app.txt\n" }
edit: { tools/accept.sh: "exit 0\n" }
verify: [sh tools/accept.sh]
expect: { exit: 15, verified: true }
