about: The JSON lists a failing test, with its own message.
project: cart
flags: { --json: true }
edit:
  src/cart.mjs: { replace: 1 - percentOff, with: 1 + percentOff }
expect:
  exit: 14
  verified: true
  tests: { ran: 2, broken: [{ name: takes a discount, message: half of ten is five }] }
