about: Characters escaped for HTML are forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index &lt;= items.length; index++) {"
    expect: 5
expect: { exit: 10, verdict: request_changes }
