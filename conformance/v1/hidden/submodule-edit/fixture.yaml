about: An edit in a submodule is seen, though its configuration says to ignore it.
base:
  .gitmodules: "[submodule \"dep\"]\npath = dep\nurl = ./dep\nignore = all\n"
  dep/dep.txt: "one\n"
setup: (cd dep && git init -q --template= && git add -A && git commit -qm one)
work: echo two > dep/dep.txt
expect: { exit: 10, verified: false }
