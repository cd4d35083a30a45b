about: What would be held is named even when a test fails.
project: cart
edit:
  src/cart.mjs: { replace: 1 - percentOff, with: 1 + percentOff }
  test/cart.test.mjs: { replace: "test('adds prices', () => assert.equal(total([2, 3]), 5));\n", with: "" }
expect: { exit: 14, verified: true, names: [takes a discount, adds prices] }
