about: A new test that passes on the base's source proves no fix.
project: cart
flags: { --prove: fix }
edit:
  src/cart.mjs: { replace: sum * (1 - percentOff / 100), with: "Math.max(0, sum * (1 - percentOff / 100))" }
  test/cart.test.mjs: { append: "test('an empty cart is free', () => assert.equal(total([]), 0));\n" }
expect: { exit: 14, verified: true }
