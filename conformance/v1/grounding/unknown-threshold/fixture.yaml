about: An unknown severity for --fail-on is a usage error.
project: shop
flags: { --fail-on: dire }
expect: { exit: 64 }
