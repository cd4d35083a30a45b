about: core.excludesFile does not hide a new file.
edit: { src/extra.txt: "new\n" }
work: echo extra.txt > ../excludes && git config core.excludesFile "$KIT/excludes"
declare: {}
expect: { exit: 10, verified: false }
