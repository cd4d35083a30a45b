about: A clean submodule at another commit passes when it is declared.
base:
  .gitmodules: "[submodule \"dep\"]\npath = dep\nurl = ./dep\n"
  dep/dep.txt: "one\n"
setup: (cd dep && git init -q --template= && git add -A && git commit -qm one)
work: cd dep && echo two > dep.txt && git commit -qam two
declare: { dep: modified }
expect: { exit: 0, verified: true }
