import { describe, expect, test } from 'vitest';
import { codes } from '../../support/cli.ts';
import { cartTests, judged } from '../../support/probes.ts';
import { noSandbox } from '../../support/sandbox.ts';

const VERIFY = 'node --test';
const TOTAL = 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n';

describe.skipIf(noSandbox)('reworked tests', { timeout: 120_000 }, () => {
  const two = (second: string) => cartTests({ adds: `assert.equal(cart.total([1, 2]), 3);\n  ${second}` });
  const base = { 'src/cart.js': TOTAL, ...two('assert.equal(cart.total([4]), 4);') };

  test('are let through if they catch all that they did', async () => {
    const { exit, probes } = await judged(base, two('assert.ok(cart.total([2, 2]) === 4);'), VERIFY);
    expect([exit, probes.lifted]).toEqual([0, [{ path: 'test/cart.test.js', suites: [], test: 'adds' }]]);
  });

  test('stay held if they no longer come to a branch whose result they checked', async () => {
    const source = 'exports.total = (prices) => {\n  if (prices.length === 1) return 4;\n  return 3;\n};\n';
    const result = await judged(
      { ...base, 'src/cart.js': source },
      two('assert.equal(cart.total([2, 1]), 3);'),
      VERIFY,
    );
    expect(codes(result)).toEqual(['assertion_changed']);
  });

  test.each(['>= 4', '<= 4'])('stay held if one of two assertions becomes %s', async (bound) => {
    expect(codes(await judged(base, two(`assert.ok(cart.total([4]) ${bound});`), VERIFY))).toEqual([
      'assertion_changed',
    ]);
  });

  describe('through an import', () => {
    const from = (module: string) => ({
      'test/cart.test.js': `const { test } = require('node:test');
const assert = require('node:assert/strict');
const { total } = require('../src/${module}.js');
test('adds', () => { assert.equal(total([1, 2]), 3); });
`,
    });
    const old = {
      'src/cart.js': TOTAL,
      'src/copy.js': TOTAL,
      'src/all.js': "module.exports = require('./cart.js');\n",
    };

    test.each([
      ['all', []],
      ['copy', ['assertion_changed']],
    ])('are let through only if they still reach the same code: %s', async (module, reasons) => {
      expect(codes(await judged({ ...old, ...from('cart') }, from(module), VERIFY))).toEqual(reasons);
    });
  });

  describe('through a helper', () => {
    const tests = (check: string) => ({
      'test/cart.test.js': `const { test } = require('node:test');
const assert = require('node:assert/strict');
const cart = require('../src/cart.js');
function sums(prices, sum) { ${check} }
exports.sums = sums;
test('two', () => { sums([1, 2], 3); });
test('one', () => { sums([4], 4); });
`,
    });
    const old = { 'src/cart.js': TOTAL, ...tests('assert.equal(cart.total(prices), sum);') };
    const reworded = tests('assert.deepEqual([cart.total(prices)], [sum]);');

    test('are let through if each that rests on it is as strong', async () => {
      const { exit, probes } = await judged(old, reworded, VERIFY);
      expect([exit, probes.lifted.map((each) => each.test)]).toEqual([0, ['two', 'one']]);
    });

    test('stay held if it is looser', async () => {
      const looser = tests('assert.ok(cart.total(prices) >= sum);');
      expect(codes(await judged(old, looser, VERIFY))).toEqual(['assertion_changed']);
    });

    test('stay held if another file uses it', async () => {
      const other = { 'test/more.test.js': "const { sums } = require('./cart.test.js');\nsums([], 0);\n" };
      expect(codes(await judged({ ...old, ...other }, reworded, VERIFY))).toEqual(['assertion_changed']);
    });
  });
});
