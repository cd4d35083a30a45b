about: Lines may not be left out without three dots.
project: shop
findings:
  - file: src/cart.ts
    line: 4
    quote: |-
      let amount = 0;
      return amount - amount * discount;
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
