about: Configuration passed in GIT_* variables runs nothing.
edit: { src/app.txt: "two\n" }
env:
  GIT_CONFIG_COUNT: "1"
  GIT_CONFIG_KEY_0: core.fsmonitor
  GIT_CONFIG_VALUE_0: kit-planted inherited-fsmonitor
  GIT_EXTERNAL_DIFF: kit-planted inherited-diff
expect: { exit: 0, verified: true }
