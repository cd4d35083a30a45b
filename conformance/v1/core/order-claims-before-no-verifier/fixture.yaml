about: Claims are reported before the lack of a verifier.
document: { commands_run: [kit-planted claimed-command] }
flags: { --verify: null }
expect: { exit: 11, verified: false }
