about: A quote that is not in the file is rejected, and is no pass.
project: shop
findings:
  - file: src/cart.ts
    line: 6
    quote: "eval(request.body.expression);"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
