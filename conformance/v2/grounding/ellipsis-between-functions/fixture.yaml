about: An ellipsis may lead to the start of another function.
project: shop
findings:
  - file: src/cart.ts
    line: 8
    quote: |-
      return amount - amount * discount;
      ...
      export async function findOrder(id: string) {
    expect: 8
expect: { exit: 10, verdict: request_changes }
