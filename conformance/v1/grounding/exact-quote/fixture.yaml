about: An exact quote is grounded, and a high finding fails the review.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    expect: 5
expect: { exit: 10, verdict: request_changes }
