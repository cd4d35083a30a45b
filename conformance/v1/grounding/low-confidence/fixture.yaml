about: A finding of low confidence is listed, but does not fail the review.
project: shop
findings:
  - file: src/cart.ts
    line: 8
    quote: "return amount - amount * discount;"
    confidence: low
    expect: 8
expect: { exit: 0 }
