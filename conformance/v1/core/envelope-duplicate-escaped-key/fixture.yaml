about: A key is the same key when it is spelt with an escape.
tamper: |
  rest=$(tail -n +2 "$DOCUMENT")
  printf '%s' '{ "st\u0061tus": "failed",' "$rest" > "$DOCUMENT"
expect: { exit: 12, verified: false }
