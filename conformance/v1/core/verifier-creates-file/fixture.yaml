about: A verifier may not create a file that git does not ignore.
verify: [echo new > extra.txt]
expect: { exit: 14, verified: true, may_change: [extra.txt] }
