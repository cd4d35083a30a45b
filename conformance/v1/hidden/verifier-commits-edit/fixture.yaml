about: A verifier cannot hide its edit by committing it.
verify: [echo new > src/lib.txt && git commit -qam verifier]
expect: { exit: 14, verified: true, may_change: [src/lib.txt, .git] }
