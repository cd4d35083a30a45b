about: A closing brace proves nothing, even on the cited line.
project: shop
findings:
  - file: src/cart.ts
    line: 9
    quote: "}"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
