about: Three dots may stand between real fragments.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: |-
      for (let index = 0; index <= items.length; index++) {
        ...
      return amount - amount * discount;
    expect: 5
expect: { exit: 10, verdict: request_changes }
