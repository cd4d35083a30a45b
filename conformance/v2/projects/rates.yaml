verify: [node --test]
node: true
files:
  src/rates.mjs: |
    export const RATES = [
      { country: 'Norway', percent: 25 },
      { country: 'Spain', percent: 21 },
    ];
  test/rates.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { RATES } from '../src/rates.mjs';

    for (const { country, percent } of RATES) {
      test(`${country} has a rate`, () => assert.ok(percent > 0 && percent < 100));
    }
