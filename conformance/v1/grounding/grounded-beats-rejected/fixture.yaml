about: A grounded finding at --fail-on wins over a rejected one.
project: shop
findings:
  - file: src/cart.ts
    line: 3
    quote: "eval(request.body.expression);"
    expect: rejected
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    expect: 5
expect: { exit: 10, verdict: request_changes }
