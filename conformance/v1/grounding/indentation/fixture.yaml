about: Other indentation is forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "\tfor (let index = 0; index <= items.length; index++) {\n\t\tamount += items[index].price * items[index].quantity;"
    expect: 5
expect: { exit: 10, verdict: request_changes }
