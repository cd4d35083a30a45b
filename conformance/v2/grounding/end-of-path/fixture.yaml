about: The end of a path will do where only one file has it.
project: shop
findings:
  - file: cart.ts
    line: 8
    quote: "return amount - amount * discount;"
    expect: 8
expect: { exit: 10, verdict: request_changes }
