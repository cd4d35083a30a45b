import { expect, test } from 'vitest';
import { cartTests, judged } from '../support/probes.ts';

const SLOW = "require('node:test')('waits', () => new Promise((resolve) => setTimeout(resolve, 20_000)));\n";
const SHIPPING = `exports.shipping = (total) => {
  if (total === 13) {
    throw new RangeError('never');
  }
  return total >= 50 ? 0 : 5;
};
`;

test('where the suite does not fit, the tests nearest the change still give findings', async () => {
  const base = {
    'src/cart.js': 'exports.shipping = (total) => (total > 49 ? 0 : 5);\n',
    'test/slow.test.js': SLOW,
    ...cartTests({ ships: 'assert.equal(cart.shipping(10), 5); assert.equal(cart.shipping(90), 0);' }),
  };
  const { probes } = await judged(base, { 'src/cart.js': SHIPPING }, 'node --test', '--probe-time', '20s');
  expect(probes).toMatchObject({
    survived: [],
    unreached: [],
    unconfirmed: [{ line: 5, change: '`>=` becoming `>`' }],
    unconfirmed_lines: [{ line: 3 }],
    not_measured: [],
  });
});
