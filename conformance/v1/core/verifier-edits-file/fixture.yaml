about: A verifier may not edit a tracked file.
verify: [echo changed > src/l?b.txt]
expect: { exit: 14, verified: true, names: [src/lib.txt], may_change: [src/lib.txt] }
