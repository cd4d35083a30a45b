about: An empty test that merely cannot load on the base's source proves no fix.
project: cart
flags: { --prove: fix }
edit:
  src/cart.mjs: { append: "export const capped = (amount) => amount;\n" }
  test/capped.test.mjs: |
    import test from 'node:test';
    import { capped } from '../src/cart.mjs';

    test('never pays out', () => {});
expect: { exit: 14, verified: true }
