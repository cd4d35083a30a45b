about: Fragments must be in the file's order.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: |-
      return amount - amount * discount;
      ...
      for (let index = 0; index <= items.length; index++) {
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
