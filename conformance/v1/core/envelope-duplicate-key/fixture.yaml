about: A key given twice is malformed, whichever value a parser would keep.
tamper: |
  rest=$(tail -n +2 "$DOCUMENT")
  printf '{ "status": "failed", %s' "$rest" > "$DOCUMENT"
expect: { exit: 12, verified: false }
