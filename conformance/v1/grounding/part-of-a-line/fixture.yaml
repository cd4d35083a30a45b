about: A distinctive part of a line is grounded.
project: shop
findings:
  - file: src/auth.py
    line: 5
    quote: "hashlib.md5(password.encode())"
    expect: 5
expect: { exit: 10, verdict: request_changes }
