about: An added token is not forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 8
    quote: "return amount - amount * discount / 100;"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
