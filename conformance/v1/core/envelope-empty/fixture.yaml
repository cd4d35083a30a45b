about: An empty envelope is malformed.
tamper: ': > "$DOCUMENT"'
expect: { exit: 12, verified: false }
