about: The repository's exclude file does not hide a new file.
edit: { src/extra.txt: "new\n" }
work: mkdir -p .git/info && echo extra.txt > .git/info/exclude
declare: {}
expect: { exit: 10, verified: false }
