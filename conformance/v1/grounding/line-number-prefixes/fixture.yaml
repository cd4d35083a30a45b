about: Line numbers before each line are forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: |-
      5: for (let index = 0; index <= items.length; index++) {
      6:   amount += items[index].price * items[index].quantity;
    expect: 5
expect: { exit: 10, verdict: request_changes }
