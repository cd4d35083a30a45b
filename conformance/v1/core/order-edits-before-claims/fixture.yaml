about: Missing edits are reported before claims.
document: { commands_run: [kit-planted claimed-command] }
flags: { --expect-edits: true }
expect: { exit: 13, verified: false }
