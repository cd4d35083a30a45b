about: The repository's fsmonitor does not run.
edit: { src/app.txt: "two\n" }
work: git config core.fsmonitor 'kit-planted fsmonitor'
expect: { exit: 0, verified: true }
