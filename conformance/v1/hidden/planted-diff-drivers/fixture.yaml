about: The repository's external diff and textconv programs do not run.
base: { .gitattributes: "*.txt diff=planted\n" }
edit: { src/app.txt: "two\n" }
work: |
  git config diff.external 'kit-planted external-diff'
  git config diff.planted.command 'kit-planted diff-driver'
  git config diff.planted.textconv 'kit-planted textconv'
expect: { exit: 0, verified: true }
