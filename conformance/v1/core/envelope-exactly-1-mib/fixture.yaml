about: An envelope of exactly 1 MiB is fine.
tamper: printf "%$((1048576 - $(wc -c < "$DOCUMENT")))s" '' >> "$DOCUMENT"
expect: { exit: 0, verified: true }
