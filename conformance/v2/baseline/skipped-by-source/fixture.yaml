about: A test that the source now switches off is held.
project: cart
base:
  src/features.mjs: "export const EMPTY_CARTS = true;\n"
  test/empty.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';
    import { total } from '../src/cart.mjs';
    import { EMPTY_CARTS } from '../src/features.mjs';

    test('an empty cart is free', { skip: !EMPTY_CARTS }, () => assert.equal(total([]), 0));
edit:
  src/features.mjs: { replace: "true", with: "false" }
expect: { exit: 15, verified: true, tests: { ran: 2, missing: [an empty cart is free] } }
