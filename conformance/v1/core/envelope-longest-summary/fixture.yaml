about: A summary of 4,000 characters is fine, as is a confidence of 1.
document: { summary: TEXT, confidence: 1 }
tamper: |
  text=$(sed "s/TEXT/$(printf %04000d 0)/" "$DOCUMENT")
  printf %s "$text" > "$DOCUMENT"
expect: { exit: 0, verified: true }
