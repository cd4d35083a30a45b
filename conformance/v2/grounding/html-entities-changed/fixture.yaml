about: An entity does not hide a changed operator.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index &lt; items.length; index++) {"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
