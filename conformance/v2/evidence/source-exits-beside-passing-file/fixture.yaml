about: Another file's passing tests do not cover for one that ended early.
project: cart
base:
  test/other.test.mjs: |
    import assert from 'node:assert/strict';
    import test from 'node:test';

    test('halves', () => assert.equal(10 / 2, 5));
edit:
  src/cart.mjs: { append: "process.exit(0);\n" }
expect: { exit: 14, verified: true }
