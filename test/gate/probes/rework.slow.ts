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
});
