about: Diff markers before each line are forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 5
    quote: |-
      +  for (let index = 0; index <= items.length; index++) {
      +    amount += items[index].price * items[index].quantity;
    expect: 5
expect: { exit: 10, verdict: request_changes }
