about: Three dots alone prove nothing.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "..."
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
