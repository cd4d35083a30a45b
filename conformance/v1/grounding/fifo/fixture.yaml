about: A named pipe grounds nothing, and does not hang the gate.
project: shop
work: mkfifo src/pipe.ts
findings:
  - file: src/pipe.ts
    line: 1
    quote: "amount += items[index].price * items[index].quantity;"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
