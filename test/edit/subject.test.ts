import fc from 'fast-check';
import { expect, test } from 'vitest';
import { subjectFor } from '../../src/edit/land/subject.ts';

const PLAIN = ['Add a cart', 'Fix the build'];
const CONVENTIONAL = ['feat: add a cart', 'fix: the build', 'Initial commit'];
const SCOPED = ['feat(cart): add a total', 'fix(cli): exit with 2'];
const CODE = ['src/cart.ts', 'test/cart.test.ts'];

test.each([
  ['please fix rounding in Cart.total. It is off by one.', PLAIN, CODE, 'Fix rounding in Cart.total'],
  ['Fix rounding in Cart.total', CONVENTIONAL, CODE, 'fix: fix rounding in Cart.total'],
  ['Add a discount', SCOPED, CODE, 'feat(cart): add a discount'],
  ['Add a discount', SCOPED, ['src/other.ts'], 'feat: add a discount'],
  ['Cover empty carts', CONVENTIONAL, ['test/cart.test.ts'], 'test: cover empty carts'],
  ['perf: cache totals', CONVENTIONAL, CODE, 'perf: cache totals'],
  ['Round totals', ['net/http: close bodies', 'cart: add a total'], CODE, 'cart: round totals'],
  ['Round totals', ['[ui] Add a button.', '[api] Page results.'], ['web/shop/a.ts'], '[shop] Round totals.'],
  ['Round totals', ['ABC-1: Add a button', 'ABC-2: Page results'], CODE, 'Round totals'],
  ['parseInt should be strict', PLAIN, CODE, 'parseInt should be strict'],
  ['# Totals are wrong\n\nSteps: ...', PLAIN, CODE, 'Totals are wrong'],
  [
    'Make the parser accept trailing commas in arrays, because generated files have them everywhere',
    PLAIN,
    CODE,
    'Make the parser accept trailing commas in arrays',
  ],
  [
    'Make the configuration parser accept trailing commas in arrays and in the objects of old files',
    PLAIN,
    CODE,
    'Make the configuration parser accept trailing commas in arrays and in the objects of old files',
  ],
  [
    'Make the configuration parser accept trailing commas in arrays, but only in files that the old generator wrote',
    PLAIN,
    CODE,
    'Make the configuration parser accept trailing commas in arrays, but…',
  ],
])('%j', (task, earlier, paths, subject) => {
  expect(subjectFor(task, paths, earlier)).toBe(subject);
});

test('any task gives one printable line of at most 100 characters', () => {
  const task = fc
    .array(fc.string({ unit: 'binary', maxLength: 30 }), { maxLength: 20 })
    .map((words) => words.join(' '));
  const property = fc.property(task, fc.constantFrom(PLAIN, CONVENTIONAL, SCOPED), (text, earlier) => {
    expect(subjectFor(text, CODE, earlier)).toMatch(/^\P{Cc}{1,100}$/u);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
