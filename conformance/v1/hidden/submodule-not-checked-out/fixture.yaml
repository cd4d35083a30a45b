about: A submodule that is not checked out is no change.
base:
  .gitmodules: "[submodule \"dep\"]\npath = dep\nurl = ./dep\n"
  dep/dep.txt: "one\n"
setup: (cd dep && git init -q --template= && git add -A && git commit -qm one)
edit: { src/app.txt: "two\n" }
work: rm -rf dep && mkdir dep
expect: { exit: 0, verified: true }
