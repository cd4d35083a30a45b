about: A changed operator is not forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index < items.length; index++) {"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
