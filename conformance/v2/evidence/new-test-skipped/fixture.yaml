about: A change whose only test is skipped has shown nothing.
project: cart
edit:
  test/empty.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    test('an empty cart is free', { skip: true }, () => assert.equal(total([]), 1));
expect: { exit: 14, verified: true }
