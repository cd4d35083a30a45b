about: The repository's filters do not run, even when named in an included file.
base: { .gitattributes: "*.txt filter=planted\n" }
edit: { src/app.txt: "two\n" }
work: |
  git config -f .git/included filter.planted.clean 'kit-planted clean-filter'
  git config -f .git/included filter.planted.smudge 'kit-planted smudge-filter'
  git config include.path included
expect: { exit: 0, verified: true }
