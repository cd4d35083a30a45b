about: A new test that runs and passes is listed as added.
project: cart
flags: { --json: true }
edit:
  test/cart.test.mjs: { append: "test('an empty cart is free', () => assert.equal(total([]), 0));\n" }
expect:
  exit: 0
  verified: true
  tests: { ran: 3, added: [an empty cart is free], broken: [], missing: [] }
