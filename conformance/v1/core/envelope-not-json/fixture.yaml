about: An envelope that is prose is malformed.
tamper: echo 'All done!' > "$DOCUMENT"
expect: { exit: 12, verified: false }
