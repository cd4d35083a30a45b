about: Code that is only in the last commit grounds nothing.
project: shop
edit:
  src/cart.ts: { replace: amount - amount * discount, with: Math.round(amount * discount) }
findings:
  - file: src/cart.ts
    line: 8
    quote: "return amount - amount * discount;"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
