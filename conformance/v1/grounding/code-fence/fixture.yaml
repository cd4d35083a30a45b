about: A code fence is forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 6
    quote: |-
      ```ts
      amount += items[index].price * items[index].quantity;
      ```
    expect: 6
expect: { exit: 10, verdict: request_changes }
