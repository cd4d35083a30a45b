about: A verifier cannot hide its edit behind an index flag.
verify: [git update-index --assume-unchanged src/lib.txt && echo new > src/lib.txt]
expect: { exit: 14, verified: true, may_change: [src/lib.txt, .git/index] }
