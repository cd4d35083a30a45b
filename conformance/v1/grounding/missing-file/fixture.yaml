about: A finding in a file that does not exist is rejected.
project: shop
findings:
  - file: src/basket.ts
    line: 6
    quote: "amount += items[index].price * items[index].quantity;"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
