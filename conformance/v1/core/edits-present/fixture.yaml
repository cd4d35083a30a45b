about: A deletion is enough for --expect-edits.
edit: { src/lib.txt: null }
flags: { --expect-edits: true }
expect: { exit: 0, verified: true }
