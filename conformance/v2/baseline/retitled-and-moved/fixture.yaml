about: A test that is retitled, in a file that is moved, is not missing.
project: cart
edit:
  test/total.test.mjs: { from: test/cart.test.mjs }
work: sed 's/adds prices/sums the prices/' test/total.test.mjs > moved && mv moved test/total.test.mjs
expect: { exit: 0, verified: true, tests: { ran: 2, missing: [] } }
