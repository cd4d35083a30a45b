about: A test that was skipped already is no fault, and does not count as run.
project: cart
setup: echo "test.skip('ships', () => assert.fail());" >> test/cart.test.mjs
flags: { --json: true }
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
expect: { exit: 0, verified: true, tests: { ran: 2, added: [], broken: [] } }
