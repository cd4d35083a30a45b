about: Verifiers cannot read the gate's stdin.
stdin: "yes\n"
verify: ["! read -r answer"]
expect: { exit: 0, verified: true }
