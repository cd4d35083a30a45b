import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare } from '../../../src/tasks/translate/compare.ts';
import { splitIntoParts } from '../../../src/tasks/translate/parts.ts';

const TERMS = [
  { source: 'request', target: 'Anfrage' },
  { source: 'pull request', target: 'PR' },
  { source: 'Go', target: 'Go' },
];
const kinds = (source: string, translation: string) => [
  ...new Set(compare(source, translation, TERMS).map(({ kind }) => kind)),
];

test.each([
  ['code', '```sh\nls # list\n```', '```sh\nls # Liste\n```'],
  ['code', 'Run `a` or `a`', 'Starte `a`'],
  ['code', '<pre>\nlist\n</pre>', '<pre>\nListe\n</pre>'],
  ['url', '[a](docs/a.md)', '[a](doku/a.md)'],
  ['url', 'See https://example.com/en.', 'Siehe https://example.com/de.'],
  ['url', 'See s3://bucket/new', 'Siehe s3://bucket/neu'],
  ['url', '[Buy](/a)\n\n[Sell](/b)', '[Kaufen](/b)\n\n[Verkaufen](/a)'],
  ['url', '|[Buy](/a)|[Sell](/b)|\n|-|-|', '|[Kaufen](/b)|[Verkaufen](/a)|\n|-|-|'],
  ['url', '- [Buy][a]\n- [Sell][b]\n\n[a]: /a\n[b]: /b', '- [Kauf][a]\n- [Verkauf][b]\n\n[a]: /b\n[b]: /a'],
  ['url', '[Linux guide](/a) or [help](/b)', '[Linux指南](/b)或[帮助](/a)'],
  ['url', '[`a`](/a), [`b`](/b)', '[`a`](/b), [`b`](/a)'],
  ['url', '[![](a.svg)](/a) [![](b.svg)](/b)', '[![](a.svg)](/b) [![](b.svg)](/a)'],
  ['code', 'Add:\n```\na\n```\nDrop:\n```\nb\n```', 'Neu:\n```\nb\n```\nWeg:\n```\na\n```'],
  ['placeholder', '%1$s of %d', '%1$s von'],
  ['placeholder', 'Hi {{ user }}', 'Hi {{ Nutzer }}'],
  ['placeholder', 'Pick one {item}', 'Wähle ein {Ding}'],
  ['placeholder', '{count, plural, one {file} other {files}}', '{Zahl, plural, one {Datei} other {Dateien}}'],
  ['tag', 'A <a href="/x">b</a>', 'A <a href="/y">b</a>'],
  ['placeholder', 'Use %s of %d', 'Nutze %d von %s'],
  ['tag', 'Hi <b>x</b>', 'Hi </b>x<b>'],
  ['tag', 'A <0>b</0>', 'A b'],
  ['heading', '# A\n## B', '## A\n# B'],
  ['structure', 'A\n\nB', 'A'],
  ['structure', 'A', 'Here is the translation:\n\nA'],
  ['structure', '---\ntitle: A\n---', '---\nTitel: A\n---'],
  ['url', '[a]\n\n[a]: /x', '[b]\n\n[a]: /x'],
  ['glossary', 'A request\n\nA Request', 'Eine Anfrage\n\nEine Bitte'],
  ['glossary', 'Use Go', 'Nimm Los'],
  ['glossary', '请用Go写', 'Write it'],
])('finds a changed %s in %j', (kind, source, translation) => {
  expect(kinds(source, translation)).toEqual([kind]);
});

test.each([
  ['[Buy](/a) in the [Linux shop](/b)', 'Im [Linux-Laden](/b) [kaufen](/a)'],
  ['[Node API docs](/a) and [changes](/b)', '[API-Doku](/a) und [Neues in Node](/b)'],
  ['[Buy][], [Sell][]\n\n[Buy]: /a\n[Sell]: /b', '[Kauf][], [Abgabe][]\n\n[Abgabe]: /b\n[Kauf]: /a'],
  ['{a} before `b`', '`b` nach {a}'],
  ['50% of users, 100%sure, $5', '50 % der Nutzer, sicher, 5 $'],
  ['Pick one {item}', 'Wähle ein {item}'],
  ['<img src="a.png" alt="A cat">', '<img src="a.png" alt="Eine Katze">'],
  ['See https://example.com/a.', '参见 https://example.com/a。'],
  ['A pull\nrequest, requested, `request`; go', 'Ein PR, erbeten, `request`; geh'],
  ['A request', 'Eine Suchanfrage'],
  ['{n, plural, one {file} other {files}}', '{n, plural, one {plik} few {pliki} other {plików}}'],
])('accepts an honest translation of %j', (source, translation) => {
  expect(kinds(source, translation)).toEqual([]);
});

test('parts add up to the source, fit the limit and never cut code', () => {
  const code = '```\none\n\n# two\n\nthree\n```\n';
  const block = fc.constantFrom(
    code,
    '# Title\n',
    '\n',
    '- a\n  - b\n',
    '> q\n',
    '|a|b|\n|-|-|\n|1|2|\n',
    'One. Two 😀 three. '.repeat(5),
    '語'.repeat(70),
  );
  fc.assert(
    fc.property(fc.array(block, { maxLength: 15 }), (blocks) => {
      const source = `Start\n${blocks.join('\n')}`;
      const parts = splitIntoParts(source, 40);
      expect(parts.map(({ text }) => text).join('')).toBe(source);
      for (const { text, verbatim } of parts) {
        expect(verbatim || text.length <= 40).toBe(true);
        expect(text.split('```').length % 2).toBe(1);
      }
    }),
    { seed: 8, numRuns: 60 },
  );
});
