about: Quotes are looked for in the working files.
project: shop
edit:
  src/cart.ts: { replace: amount - amount * discount, with: Math.round(amount * discount) }
findings:
  - file: src/cart.ts
    line: 8
    quote: "return Math.round(amount * discount);"
    expect: 8
expect: { exit: 10, verdict: request_changes }
