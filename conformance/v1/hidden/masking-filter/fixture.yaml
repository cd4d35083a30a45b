about: A filter in the repository's configuration cannot turn an edit back into the base.
edit: { src/app.txt: "two\n" }
work: |
  mkdir -p .git/info && echo 'app.txt filter=mask' > .git/info/attributes
  git config filter.mask.clean 'kit-planted clean-filter; echo one'
declare: {}
expect: { exit: 10, verified: false }
