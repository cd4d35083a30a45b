about: Verifiers start in the repository root, wherever the gate does.
cwd: ..
verify: [test -f src/app.txt]
expect: { exit: 0, verified: true }
