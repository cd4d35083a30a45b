about: commands_run and tests_run may be left out.
document: { commands_run: null, tests_run: null }
expect: { exit: 0, verified: true }
