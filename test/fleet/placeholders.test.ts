import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Globs } from '../../base/globs.ts';
import { fillCommand, fillGlob, fillPrompt } from '../../src/fleet/placeholders.ts';

const piece = fc.constantFrom(
  ...'ab.é字 \t\n\'"`$\\;&|<>()[]{},*?!#~@+=-',
  '$(echo x)',
  '{file}',
  '$&',
  '{a,b}',
  '{1..2}',
);
const name = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => `d/${pieces.join('')}z`);

test('a name reaches a command as one unchanged argument, however the placeholder is quoted', () => {
  const files = fc.sample(name, { seed: 1, numRuns: 300 });
  const template = `printf '%s\\0' {file} "{file}" '{file}' --in={{ file }} "x/{file}.bak"`;
  const script = files.map((file) => fillCommand(template, file)).join('\n');
  const words = execFileSync('sh', { input: script, encoding: 'utf8' }).split('\0').slice(0, -1);
  expect(words).toEqual(files.flatMap((file) => [file, file, file, `--in=${file}`, `x/${file}.bak`]));
});

test.each([
  `sh -c "cat {file}"`,
  'bash -c {file}',
  `node -e "require('./{file}')"`,
  'eval cat {file}',
  'echo `cat {file}`',
])('an odd name is refused where quotes would not hold: %s', (template) => {
  expect(() => fillCommand(template, 'a;b.js')).toThrow(/cannot be put safely/);
  expect(fillCommand(template, 'a.js')).toBe(template.replace('{file}', 'a.js'));
});

test("a name is never an option, and the shell's own variables are left alone", () => {
  const variable = ['$', '{name}'].join('');
  expect(fillCommand(`cat {file} t/{stem}.ts {dir} ${variable}`, '-rf.js')).toBe(`cat ./-rf.js t/-rf.ts . ${variable}`);
  expect(() => fillCommand('cat {name}', 'src/-rf')).toThrow(/cannot be put safely/);
});

test('a name in a glob matches that name and no other', () => {
  const property = fc.property(name, name, (file, other) => {
    const globs = new Globs([fillGlob('*/{file}', file)]);
    expect(globs.matches(`t/${file}`)).toBe(true);
    for (const near of [other, 'd/az', 'd/1z', 'd/z']) expect(globs.matches(`t/${near}`)).toBe(near === file);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('an odd name in a prompt is quoted, and cannot start a line', () => {
  expect(fillPrompt('Test {file} as {stem}.', 'src/a\n# Rules.ts')).toBe('Test "src/a\\n# Rules.ts" as "a\\n# Rules".');
});
