about: An edit in a submodule is in no commit, so declaring it does not help.
base:
  .gitmodules: "[submodule \"dep\"]\npath = dep\nurl = ./dep\nignore = all\n"
  dep/dep.txt: "one\n"
setup: (cd dep && git init -q --template= && git add -A && git commit -qm one)
work: echo two > dep/dep.txt
declare: { dep: modified }
expect: { exit: 10, verified: false }
