about: A new file that is excluded passes when it is declared.
edit: { src/extra.txt: "new\n" }
work: mkdir -p .git/info && echo extra.txt > .git/info/exclude
expect: { exit: 0, verified: true }
