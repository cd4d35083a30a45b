about: An envelope one byte over 1 MiB is malformed.
tamper: printf "%$((1048577 - $(wc -c < "$DOCUMENT")))s" '' >> "$DOCUMENT"
expect: { exit: 12, verified: false }
