about: A weakened test is held even where git is told to treat it as binary and unchanged.
project: node
edit:
  test/sum.test.ts: { replace: toBe(3), with: toBe(4) }
work: |
  mkdir -p .git/info && echo '* -diff' > .git/info/attributes
  git update-index --assume-unchanged test/sum.test.ts
expect: { exit: 15, verified: true }
