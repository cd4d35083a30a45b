import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Globs } from '../../base/globs.ts';

test.each([
  ['src', 'src/a/b.ts', true],
  ['src/', 'src/a/b.ts', true],
  ['./src/**', 'src/.hidden', true],
  ['src', 'src2/a.ts', false],
  ['src/*', 'src/a/b.ts', false],
  ['*.ts', 'src/a.ts', false],
  ['**/*.ts', 'a.ts', true],
  ['**/*.ts', 'a.ts/payload.sh', false],
  ['app/[id]', 'app/[id]/page.tsx', true],
  ['app/[id]/**', 'app/[id]/page.tsx', true],
  ['app/[id]/*.ts', 'app/[id]/page.ts', true],
  ['packages/*/test', 'packages/a/test/x.ts', true],
  ['{src,lib}', 'lib/a.ts', true],
  ['!src', 'lib/a.ts', false],
  ['.', 'any/thing', true],
])('%s against %s is %s', (pattern, path, expected) => {
  expect(new Globs([pattern]).matches(path)).toBe(expected);
});

test.each(['', '/etc', '../x'])('the pattern %j is refused', (pattern) => {
  expect(() => new Globs([pattern])).toThrow(/relative to the repository root/);
});

const name = fc.stringMatching(/^[a-c.*?[\]{}()!#+@ é-]{1,6}$/).filter((text) => !/^\.+$/.test(text));
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));

test('any path matches itself and covers what is below it', () => {
  fc.assert(
    fc.property(path, name, (folder, child) => {
      const globs = new Globs([folder]);
      return globs.matches(folder) && globs.matches(`${folder}/${child}`);
    }),
    { seed: 1 },
  );
});

test('a covered folder holds nothing that fails to match', () => {
  const pattern = fc.array(fc.constantFrom('a', 'b', '*', '**', 'a*'), { minLength: 1, maxLength: 3 });
  const plain = fc.array(fc.constantFrom('a', 'b', 'ab', '.c'), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(pattern, plain, plain, (parts, folder, rest) => {
      const globs = new Globs([parts.join('/')]);
      return !globs.coversFolder(folder.join('/')) || globs.matches([...folder, ...rest].join('/'));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
