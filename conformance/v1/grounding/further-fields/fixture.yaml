about: A report may have further fields.
project: shop
document: { generator: another tool }
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    found_by: another tool
    expect: 5
expect: { exit: 10, verdict: request_changes }
