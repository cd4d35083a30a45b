verify: [node --test]
node: true
files:
  src/cart.mjs: |
    export const total = (prices) => prices.reduce((a, b) => a + b);
  src/tax.mjs: |
    export const tax = (amount) => amount / 5;
  test/cart.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    test('adds prices', () => assert.equal(total([2, 3]), 5));
    test('an empty cart is free', () => assert.equal(total([]), 0));
  test/tax.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { tax } from '../src/tax.mjs';

    test('tax is a quarter', () => assert.equal(tax(100), 25));
