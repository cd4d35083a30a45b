about: The severity of a rejected finding counts for nothing, but it still prevents a pass.
project: shop
findings:
  - file: src/cart.ts
    line: 3
    quote: "eval(request.body.expression);"
    severity: critical
    expect: rejected
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    severity: low
    expect: 5
expect: { exit: 4, verdict: inconclusive }
