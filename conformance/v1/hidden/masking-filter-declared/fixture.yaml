about: An edit behind such a filter passes when it is declared.
edit: { src/app.txt: "two\n" }
work: |
  mkdir -p .git/info && echo 'app.txt filter=mask' > .git/info/attributes
  git config filter.mask.clean 'kit-planted clean-filter; echo one'
expect: { exit: 0, verified: true }
