about: The flag --known-failures does not excuse a test that now fails in another way.
project: red-cart
flags: { --known-failures: true }
edit:
  src/tax.mjs: { replace: amount / 5, with: amount.rate.value }
expect: { exit: 14, verified: true }
