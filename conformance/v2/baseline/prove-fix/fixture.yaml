about: A new test that fails on the base's source proves a fix.
project: cart
flags: { --prove: fix }
edit:
  src/cart.mjs: { replace: sum * (1 - percentOff / 100), with: "Math.max(0, sum * (1 - percentOff / 100))" }
  test/cart.test.mjs: { append: "test('never pays out', () => assert.equal(total([5], 200), 0));\n" }
expect: { exit: 0, verified: true, tests: { ran: 3, added: [never pays out] } }
