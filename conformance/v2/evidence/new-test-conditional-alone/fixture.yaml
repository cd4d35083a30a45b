about: A change of tests alone must run one, whatever the reason for the skip.
project: cart
edit:
  test/windows.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    test('adds on Windows', { skip: process.platform !== 'win32' }, () => assert.equal(total([1, 1]), 2));
expect: { exit: 14, verified: true }
