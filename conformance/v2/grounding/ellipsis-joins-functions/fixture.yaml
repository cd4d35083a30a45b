about: An ellipsis may not make two functions read as one.
project: shop
findings:
  - file: src/cart.ts
    line: 3
    quote: |-
      export function total(items: Item[], discount: number): number {
        ...
        return rows[0];
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
