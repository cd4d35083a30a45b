about: Two words run together are another token.
project: shop
findings:
  - file: src/auth.py
    line: 6
    quote: "if notuser.is_active:"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
