about: The quote must be in the file that the finding names.
project: shop
findings:
  - file: src/auth.py
    line: 6
    quote: "amount += items[index].price * items[index].quantity;"
    expect: rejected
expect: { exit: 4, verdict: inconclusive }
