about: A line past the end of the file is corrected too.
project: shop
findings:
  - file: src/cart.ts
    line: 900
    quote: "return amount - amount * discount;"
    expect: 8
expect: { exit: 10, verdict: request_changes }
