about: A verifier cannot excuse a new file by excluding it.
verify: [mkdir -p .git/info && echo extra.txt > .git/info/exclude && echo new > extra.txt]
expect: { exit: 14, verified: true, may_change: [extra.txt, .git/info] }
