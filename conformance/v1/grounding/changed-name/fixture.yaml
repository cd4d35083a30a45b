about: A name in another letter case is not forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 6
    quote: "amount += items[index].Price * items[index].quantity;"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
