about: Beside a new test that runs, one for another platform is allowed, and named.
project: cart
edit:
  test/more.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    test('an empty cart is free', () => assert.equal(total([]), 0));
    test('adds on Windows', { skip: process.platform !== 'win32' }, () => assert.equal(total([1, 1]), 2));
expect: { exit: 0, verified: true, names: [adds on Windows] }
