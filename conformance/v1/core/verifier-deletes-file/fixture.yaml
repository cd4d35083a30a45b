about: A verifier may not delete a file.
verify: [rm src/lib.txt]
expect: { exit: 14, verified: true, may_change: [src/lib.txt] }
