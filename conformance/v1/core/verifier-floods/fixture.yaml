about: A verifier's output is captured within bounds.
verify: ["yes 'a line of output' | head -c 12000000"]
expect: { exit: 0, verified: true }
