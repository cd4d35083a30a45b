about: Every fragment must be real.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: |-
      for (let index = 0; index <= items.length; index++) {
      ...
      return applyCoupon(amount, coupon);
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
