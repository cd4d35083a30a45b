about: A program that a test starts may exit as it likes.
project: cart
base:
  src/main.mjs: "console.log(5);\nprocess.exit(0);\n"
  test/main.test.mjs: |
    import assert from 'node:assert/strict';
    import { execFileSync } from 'node:child_process';
    import test from 'node:test';

    test('prints the total', () => assert.equal(Number(execFileSync(process.execPath, ['src/main.mjs'])), 5));
edit:
  src/main.mjs: { replace: log(5), with: log(2 + 3) }
expect: { exit: 0, verified: true }
