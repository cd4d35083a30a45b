about: An index flag inside a submodule does not hide an edit there.
base:
  .gitmodules: "[submodule \"dep\"]\npath = dep\nurl = ./dep\n"
  dep/dep.txt: "one\n"
setup: (cd dep && git init -q --template= && git add -A && git commit -qm one)
work: cd dep && git update-index --assume-unchanged dep.txt && echo two > dep.txt
expect: { exit: 10, verified: false }
