about: With a change to the source, a new test may join old ones that these commands do not run.
project: cart
base:
  e2e/shop.spec.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';

    test('sells one thing', () => assert.equal(total([1]), 1));
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
  e2e/shop.spec.mjs: { append: "test('sells two things', () => assert.equal(total([1, 1]), 2));\n" }
expect: { exit: 0, verified: true, names: [sells two things] }
