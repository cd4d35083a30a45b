import type { ScriptedTurn } from '../support/agy.ts';
import { writes } from '../support/job.ts';
import { finding } from '../support/review.ts';
import { reports, scene } from './support.ts';

// A small project with a bug, for `--reproduce`.

export const GOOD = `export function discount(price, percent) {
  if (percent > 100) {
    return 0;
  }
  return price - (price * percent) / 100;
}

export const label = (name) => name.trim();
`;
export const BAD = GOOD.replace('price - (', 'price + (');
export const REPRODUCE = ['--uncommitted', '--paths', 'price.js', '--reproduce', '--verify', 'node --test'];

export const testOf = (body: string) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\nimport { discount, label } from '../price.js';\n\ntest('discounts', () => {\n  ${body}\n});\n`;
export const SHOWS_IT = testOf('assert.equal(discount(200, 10), 180);');
export const blames = (quote: string, fields = {}) =>
  finding({ file: 'price.js', quote, title: 'Adds the discount', ...fields });
export const SIGN = blames('return price + (price * percent) / 100;');

/** The reviewer reports `found`, and then the worker plays each of `turns`. `before` is price.js on the base. */
export function shop(turns: ScriptedTurn[], found = [SIGN], before: string | null = GOOD, now = BAD) {
  const review = { when: 'Review the code below', ...reports(found, { files_reviewed: ['price.js'] }) };
  const base = {
    'package.json': '{"type": "module"}',
    'test/old.test.js': "import test from 'node:test';\ntest('old', () => {});\n",
  };
  const made = scene(
    [review, ...turns.map((turn) => ({ when: 'Reproduce this', ...turn }))],
    before === null ? base : { ...base, 'price.js': before },
  );
  made.repo.write({ 'price.js': now });
  return made;
}
export const adds = (text: string, more = {}) => writes({ 'test/price.test.js': text, ...more });
