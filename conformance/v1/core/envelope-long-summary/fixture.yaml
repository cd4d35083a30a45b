about: A summary of 4,001 characters is malformed.
document: { summary: TEXT }
tamper: |
  text=$(sed "s/TEXT/$(printf %04001d 0)/" "$DOCUMENT")
  printf %s "$text" > "$DOCUMENT"
expect: { exit: 12, verified: false }
