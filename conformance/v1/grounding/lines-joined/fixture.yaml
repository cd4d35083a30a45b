about: Lines that were joined are forgiven.
project: shop
findings:
  - file: src/cart.ts
    line: 12
    quote: "const rows = await db.query('SELECT * FROM orders WHERE id = ' + id, { timeout: 5000 });"
    expect: 12
expect: { exit: 10, verdict: request_changes }
