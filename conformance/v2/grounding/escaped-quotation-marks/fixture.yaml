about: Quotation marks escaped once too often are forgiven.
project: shop
base:
  src/log.ts: |
    log("total", amount);
findings:
  - file: src/log.ts
    line: 1
    quote: "log(\\\"total\\\", amount);"
    expect: 1
expect: { exit: 10, verdict: request_changes }
