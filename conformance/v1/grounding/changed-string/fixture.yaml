about: A changed string is not forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 13
    quote: "'SELECT * FROM users WHERE id = ' + id,"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
