about: CRLF in the quote is forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {\r\n    amount += items[index].price * items[index].quantity;\r\n"
    expect: 5
expect: { exit: 10, verdict: request_changes }
