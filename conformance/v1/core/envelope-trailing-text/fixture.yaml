about: Nothing may follow the envelope's object.
tamper: echo '{}' >> "$DOCUMENT"
expect: { exit: 12, verified: false }
