about: A byte-order mark and CRLF line endings are fine.
tamper: |
  text=$(awk '{ printf "%s\r\n", $0 }' "$DOCUMENT")
  printf '\357\273\277%s\n' "$text" > "$DOCUMENT"
expect: { exit: 0, verified: true }
