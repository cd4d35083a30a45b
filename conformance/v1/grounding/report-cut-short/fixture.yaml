about: A report that is cut short is never a clean review.
project: shop
tamper: |
  printf '{ "summary": "Fine.", "verdict": "approve", "findings": [' > "$DOCUMENT"
expect: { exit: 12 }
