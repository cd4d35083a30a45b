verify: [node --test]
node: true
files:
  src/cart.mjs: |
    export function total(prices, percentOff = 0) {
      const sum = prices.reduce((a, b) => a + b, 0);
      return sum * (1 - percentOff / 100);
    }
  test/cart.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    test('adds prices', () => assert.equal(total([2, 3]), 5));
    test('takes a discount', () => assert.equal(total([10], 50), 5, 'half of ten is five'));
