about: Changing the gate's own configuration is held, and the new one is not obeyed.
edit: { .agy-gate.yaml: "verify: [kit-planted configuration]\n" }
expect: { exit: 15, verified: true }
