about: Indentation may not put a Python line into an if.
project: shop
findings:
  - file: src/auth.py
    line: 6
    quote: |-
      if not user.is_active:
          return False
          return digest == user.password_hash
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
