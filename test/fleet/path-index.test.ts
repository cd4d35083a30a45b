import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Globs } from '../../base/globs.ts';
import { PathIndex } from '../../src/fleet/path-index.ts';

const NAMES = ['src', 'a', 'cart.ts', 'cart.test.ts', '[id]', 'page(1).md', '{x,y}', 'béta'];
const PATTERNS = [
  ...NAMES,
  '.',
  '**',
  '*',
  '*.ts',
  'cart.*',
  'c?rt.ts',
  '{src,béta}',
  '[bc]art.ts',
  '\\[id\\]',
  '!(cart).ts',
  '@(src|a)',
];
const joined = (names: string[]) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((all) => all.join('/'));

test('the index finds just what trying every path does', () => {
  const paths = [...new Set(fc.sample(joined(NAMES), { numRuns: 300, seed: 1 }))];
  const index = new PathIndex(paths);
  fc.assert(
    fc.property(joined(PATTERNS), (pattern) => {
      const globs = new Globs([pattern]);
      expect(index.matching([pattern])).toEqual(paths.filter((path) => globs.matches(path)));
    }),
    { numRuns: 500, seed: 1 },
  );
});
