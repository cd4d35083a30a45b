about: A grounded finding at --fail-on fails.
project: shop
flags: { --fail-on: medium }
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    severity: medium
    expect: 5
expect: { exit: 10, verdict: request_changes }
