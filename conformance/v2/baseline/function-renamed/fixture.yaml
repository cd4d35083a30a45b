about: A function that is renamed in the source and the tests passes.
project: cart
work: for file in src/cart.mjs test/cart.test.mjs; do sed 's/total/amountDue/' $file > renamed && mv renamed $file; done
expect: { exit: 0, verified: true, tests: { ran: 2, missing: [] } }
