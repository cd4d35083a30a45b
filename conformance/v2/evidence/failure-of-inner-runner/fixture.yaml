about: The failures of a runner that a test starts are that test's business.
project: cart
base:
  samples/red.mjs: "import test from 'node:test';\n\ntest('is red', () => { throw new Error('red'); });\n"
  test/runner.test.mjs: |
    import assert from 'node:assert/strict';
    import { spawnSync } from 'node:child_process';
    import test from 'node:test';

    test('a red suite exits with 1', () => {
      const { NODE_TEST_CONTEXT, ...env } = process.env;
      assert.equal(spawnSync('node', ['--test', 'samples/red.mjs'], { env }).status, 1);
    });
edit:
  src/cart.mjs: { replace: a + b, with: b + a }
expect: { exit: 0, verified: true }
