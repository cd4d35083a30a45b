about: One failure among 150 passes is named, with its own message.
project: cart
base:
  test/many.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    for (let price = 0; price < 150; price++) test(`costs ${price}`, () => assert.equal(total([price]), price));
edit:
  src/cart.mjs: { replace: 1 - percentOff, with: 1 + percentOff }
expect: { exit: 14, verified: true, names: [takes a discount, half of ten is five] }
