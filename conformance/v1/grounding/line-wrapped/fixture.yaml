about: A line that was wrapped is forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 6
    quote: |-
      amount +=
        items[index].price *
        items[index].quantity;
    expect: 6
expect: { exit: 10, verdict: request_changes }
