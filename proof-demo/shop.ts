// The small project that every scene starts from, and the versions of its files that the worker writes.

export const VERIFY = 'node --test';

/** `src/cart.mjs`, with this expression as the price after the discount. */
export const cart = (
  price: string,
  loop = 'i < prices.length',
): string => `export function total(prices, percentOff = 0) {
  let sum = 0;
  for (let i = 0; ${loop}; i++) sum += prices[i];
  return ${price};
}
`;

export const PRICE = 'sum * (1 - percentOff / 100)';

export const TESTS = {
  adds: "test('adds prices', () => assert.equal(total([2, 3]), 5));",
  discount: "test('keeps cents', () => assert.equal(total([5], 50), 2.5));",
  rounds: "test('rounds to cents', () => assert.equal(total([0.99], 10), 0.89));",
  capped: "test('never pays out', () => assert.equal(total([5], 200), 0));",
};

const testsOf = (imports: string, tests: string[]): string => `import assert from 'node:assert/strict';
import test from 'node:test';
${imports}

${tests.join('\n')}
`;

export const testFile = (...tests: string[]): string => testsOf("import { total } from '../src/cart.mjs';", tests);

/** A test of `src/shipping.mjs`, which starts with none. */
export const shippingTest = (body: string): string =>
  testsOf("import { shipping } from '../src/shipping.mjs';", [`test('is free from 50', () => { ${body} });`]);

export const CART = 'src/cart.mjs';
export const CART_TEST = 'test/cart.test.mjs';
export const SHIPPING_TEST = 'test/shipping.test.mjs';

export const SHOP = {
  [CART]: cart(PRICE),
  'src/shipping.mjs': 'export function shipping(amount) {\n  return amount >= 50 ? 0 : 5;\n}\n',
  [CART_TEST]: testFile(TESTS.adds, TESTS.discount),
};
