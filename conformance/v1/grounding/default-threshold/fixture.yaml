about: Without --fail-on, a high finding fails.
project: shop
flags: { --fail-on: null }
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    expect: 5
expect: { exit: 10, verdict: request_changes }
