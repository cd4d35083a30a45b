about: A wrong line is corrected.
project: shop
findings:
  - file: src/cart.ts
    line: 17
    quote: "return amount - amount * discount;"
    expect: 8
expect: { exit: 10, verdict: request_changes }
