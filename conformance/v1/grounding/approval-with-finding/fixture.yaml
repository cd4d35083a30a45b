about: The reviewer's approval does not outweigh its grounded finding.
project: shop
document: { verdict: approve }
findings:
  - file: src/cart.ts
    line: 5
    quote: "for (let index = 0; index <= items.length; index++) {"
    severity: critical
    expect: 5
expect: { exit: 10, verdict: request_changes }
