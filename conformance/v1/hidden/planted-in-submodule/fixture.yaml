about: A submodule's own configuration runs nothing either.
base:
  .gitmodules: "[submodule \"dep\"]\npath = dep\nurl = ./dep\n"
  dep/dep.txt: "one\n"
setup: (cd dep && git init -q --template= && git add -A && git commit -qm one)
work: git -C dep config core.fsmonitor 'kit-planted submodule-fsmonitor'
expect: { exit: 0, verified: true }
