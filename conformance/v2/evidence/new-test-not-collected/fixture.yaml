about: A new test where the runner does not look has not passed.
project: cart
edit:
  spec/empty.spec.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    test('an empty cart is free', () => assert.equal(total([]), 1));
expect: { exit: 14, verified: true, names: [spec/empty.spec.mjs] }
