about: Moving a submodule to another commit must be declared.
base:
  .gitmodules: "[submodule \"dep\"]\npath = dep\nurl = ./dep\n"
  dep/dep.txt: "one\n"
setup: (cd dep && git init -q --template= && git add -A && git commit -qm one)
work: cd dep && echo two > dep.txt && git commit -qam two
expect: { exit: 10, verified: false }
