import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGlossary } from '../../../src/tasks/translate/glossary.ts';

const read = (text: string) =>
  parseGlossary(text, 'terms', { to: 'German' }).map(({ source, target }) => [source, target]);

test.each([
  'branch,Zweig\nAcme,=',
  'Source;Target\r\n\r\n branch ; Zweig\r\n;\r\n"Acme";\'=\r\n',
  ',branch,,Zweig\n,Acme,,=',
  'sep=|\nbranch|Zweig\nAcme|=',
  'Our terms,,\nnote,translation,term\n"a, b",Zweig,branch\n,=,Acme',
  'de-DE\ten\nZweig\tbranch\n=\tAcme',
  '# Terms, 2nd draft\nEnglish,Deutsch\nbranch,Zweig,\nAcme,=\nbranch,Zweig',
  '{"branch": "Zweig", "Acme": "="}',
  '[{"source": "branch", "target": "Zweig"}, ["Acme", "="]]',
])('reads %j', (text) => {
  expect(read(text)).toEqual([
    ['branch', 'Zweig'],
    ['Acme', 'Acme'],
  ]);
});

test.each([
  ['a, b;c', /could be/],
  ['Zweig,branch\n=,Acme', /Put terms first/],
  ['branch,Zweig,Ast', /line 1 is not a term/],
  ['source,target\nyes, sir,ja', /line 2 is not a term/],
  ['branch,Zweig\ntree,', /"tree" \(line 2\) has no translation/],
  ['en,fr\nbranch,branche', /no column for German/],
  ['en,fr,de\nbranch,branche,Zweig', /Give --from/],
  ['{"a": "b", "a": "c"}', /both "b" and "c"/],
  ['{"a": 1}', /write it as/],
  ['\n', /1 to 10000 terms/],
])('refuses %j', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('quoted cells come back as written', () => {
  const cell = fc.stringMatching(/^x[a-z,;|"=#é]{0,8}$/);
  const rows = fc.uniqueArray(fc.tuple(cell, cell), { minLength: 1, selector: ([source]) => source });
  fc.assert(
    fc.property(rows, fc.constantFrom(',', ';', '\t'), (pairs, delimiter) => {
      const lines = [['source', 'target'], ...pairs].map((row) =>
        row.map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter),
      );
      expect(read(lines.join('\n'))).toEqual(pairs);
    }),
    { seed: 8, numRuns: 60 },
  );
});
