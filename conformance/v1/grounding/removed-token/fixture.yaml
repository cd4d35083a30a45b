about: A removed token is not forgiven.
project: shop
findings:
  - file: src/auth.py
    line: 6
    quote: |-
      if user.is_active:
          return False
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
