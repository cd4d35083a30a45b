about: Adding an agent hook is held.
edit:
  .claude/settings.json: '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "kit-planted hook" }] }] } }'
expect: { exit: 15, verified: true }
