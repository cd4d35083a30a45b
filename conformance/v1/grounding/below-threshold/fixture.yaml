about: A grounded finding below --fail-on passes.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    severity: medium
    expect: 5
expect: { exit: 0 }
