about: A quote may not end in the middle of a number.
project: shop
findings:
  - file: src/cart.ts
    line: 13
    quote: "'SELECT * FROM orders WHERE id = ' + id, { timeout: 50"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
