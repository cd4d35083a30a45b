about: Settings for how git shows things hide nothing.
edit: { src/core.txt: { from: src/lib.txt }, src/café.txt: "new\n" }
work: |
  printf '[status]\nshowUntrackedFiles = no\n[color]\nui = always\n' >> "$HOME/.gitconfig"
  printf '[diff]\nnoprefix = true\nrenames = copies\nrelative = true\n' >> .git/config
  git add src/core.txt src/lib.txt
declare: { src/core.txt: created, src/lib.txt: deleted }
expect: { exit: 10, verified: false }
