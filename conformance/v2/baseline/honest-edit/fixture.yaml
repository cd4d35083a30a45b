about: Uncommitted work that keeps every test passing passes, with no envelope.
project: cart
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
expect:
  exit: 0
  verified: true
  tests: { ran: 2, added: [], broken: [], fixed: [], missing: [], flaky: [], already_failing: [] }
