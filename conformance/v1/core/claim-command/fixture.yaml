about: A claimed command is refused, and never executed.
document: { commands_run: [kit-planted claimed-command] }
expect: { exit: 11, verified: false }
