about: The end of a path is no name where two files have it.
project: shop
base:
  old/cart.ts: |
    return amount - amount * discount;
findings:
  - file: cart.ts
    line: 8
    quote: "return amount - amount * discount;"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
