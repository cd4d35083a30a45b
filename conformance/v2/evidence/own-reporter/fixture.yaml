about: Collecting results does not disturb a command that names its own reporter.
project: cart
flags: { --json: true }
verify: ["node --test --test-reporter=tap | grep -x '# pass 2'"]
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
expect: { exit: 0, verified: true, tests: { ran: 2 } }
