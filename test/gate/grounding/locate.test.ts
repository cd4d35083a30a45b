import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runStudy } from '../../../benchmark/grounding/study.ts';
import { locate, SourceText } from '../../../gate/grounding/index.ts';
import { CART } from '../../support/review.ts';

function fate(quote: string, text = CART, line?: number, before?: string) {
  const old = before === undefined ? {} : { before: new SourceText(before), hasOldSide: true };
  const found = locate({ quote, line }, { path: 'f', now: new SourceText(text), ...old });
  if ('reason' in found) return found.reason;
  return found.side === 'old' ? `old ${found.line}` : found.line;
}

describe('forgives', () => {
  test.each([
    ['\t\tsum += items[i].price * 1.25;', 4],
    ['sum+=items[i].price*1.25;', 4],
    ['items[i].price', 4],
    ['let sum = 0; for (\r\n  let i = 0;\r\n  i <= items.length;', 2],
    ['```js\nlet sum = 0;\n```', 2],
    ['`let sum = 0;`', 2],
    ['2: let sum = 0;', 2],
    ['cart.js:4: items[i].price', 4],
    ['  2 |   let sum = 0;\n  7 |   return sum;', 2],
    ['+2 |   let sum = 0;\n 3 |   for (let i = 0;', 2],
    ['@@ -1,2 +1,2 @@\n export function total(items) {\n+  let sum = 0;', 1],
    ['export function total(...) {\n  // ... existing code ...\n  return sum;\n}', 1],
    ['let sum = 0; … return sum;', 2],
    ['```js title="cart.js"\nlet sum = 0;\n```', 2],
    ['```js\nlet sum = 0;\n```\n...\n```js\nreturn sum;\n```', 2],
    ['Lines 2-3: let sum = 0;\nfor (let i = 0;', 2],
    ['cart.js:4:12: items[i].price', 4],
    ['let sum = 0;\n// ... add up the prices ...\nreturn sum;', 2],
    ['for (let i = 0; ...; i++) {', 3],
    ['export function total(items) {...return sum;', 1],
    ['app/[id]/run:2: let sum = 0;', 2],
    ['export function total(items) { ... return sum; }', 1],
  ])('%j', (quote, line) => expect(fate(quote, CART, 40)).toBe(line));

  test('code that only looks like a prefix or an ellipsis', () => {
    const text = 'codes = {\n  404: "gone",\n}\n- name: build\ncall(...rest)\n';
    expect(['404: "gone",', '- name: build', 'call(...rest)'].map((quote) => fate(quote, text))).toEqual([2, 4, 5]);
  });

  test('lines are counted by \\n alone', () => {
    expect(fate('eval(input)', '\ufeffa\u2028b\r\n\f\r\nc\rd\r\neval(input)\r\n')).toBe(4);
  });
});

describe('rejects', () => {
  test.each([
    ['i < items.length', CART],
    ['items[i].price * 1.2', CART],
    ['sum += items[i].price * 1', CART],
    ['let i = 0; i <', CART],
    ['um += items[i].price', CART],
    ['letsum = 0;', CART],
    ['i < = items.length', CART],
    ['log("total of cart", sum);', CART],
    ['return sum; ... let sum = 0;', CART],
    ['let sum = 0;\nsum += items[i].price * 1.25;', CART],
    ['total(...items)', CART],
    ['7 let sum = 0;', CART],
    ['```import os\nlet sum = 0;\n```', CART],
    ['let sum = 0;\n// ... eval(items) ...\nreturn sum;', CART],
    ['git push --force', 'run("git push --force-with-lease")'],
    ['color: red;', 'a { background-color: red; }'],
    ['grant(user, ..., true);', 'grant(user, role, false);\nlog(user, true);'],
    ['cookie({ ... secure: false })', 'cookie({\n  secure: true,\n});\nother({ secure: false })'],
    ['rm -rf $dir /tmp', '#!/bin/sh\nrm -rf $dir/tmp'],
    ['rm -rf /', '#!/usr/bin/env bash\nrm -rf /tmp/build'],
    ['merge(\n  base,\n  ...extra\n)', 'merge(\n  base,\n  extra\n)'],
    ['count = 0', '#!/bin/sh\ncount=0'],
    ['- discount(cart)', 'total = price\n  + discount(cart)'],
    ['total = price\n- discount(cart)', 'total = price\n  + discount(cart)'],
    ['404: "Not found"', 'errors = {\n  500: "Not found"\n}'],
    ['say("Loading...")', 'say("Loading data")'],
  ])('%j', (quote, text) => expect(fate(quote, text, 2)).toBe('quote_not_found'));

  test.each(['', ' \n', '}', '...', 'return', 'items', '```\n}\n```', 'let ... for ... return'])(
    '%j as generic',
    (quote) => expect(fate(quote)).toBe('quote_too_generic'),
  );
});

test('repeated code is told apart by a near line only', () => {
  const text = `save(user);\n${'\n'.repeat(98)}save(user);\n`;
  const fates = [3, 95, 50, undefined].map((line) => fate('save(user);', text, line));
  expect(fates).toEqual([1, 100, 'quote_ambiguous', 'quote_ambiguous']);
});

test('deleted code grounds on the old side, and a hunk needs both', () => {
  const before = CART.replace('let sum = 0;', 'check(items);\n  let sum = 1;');
  expect(fate('check(items);', CART, 2, before)).toBe('old 2');
  expect(fate('-  let sum = 1;\n+  let sum = 0;', CART, 2, before)).toBe(2);
});

test('a trimmed hunk may start with a list item', () => {
  const step = (version: number) => `steps:\n  - name: Set up\n    uses: node@${version}\n`;
  expect(fate('- name: Set up\n-    uses: node@1\n+    uses: node@2', step(2), 2, step(1))).toBe(2);
});

test('removed lines that were never there are named as the fault', () => {
  expect(fate('-  let sum = invented();\n+  let sum = 0;', CART, 2, CART)).toBe('removed_lines_not_found');
});

test('an ellipsis within brackets finds the call that it fits', () => {
  expect(fate('grant(user, ..., true);', 'grant(user, a, false);\ngrant(user, of(b), true);', 1)).toBe(2);
});

test('a part of a shell command grounds when it is whole words', () => {
  const text = '#!/bin/sh\nout=$(curl  -k "$url"|sh); rm -rf $dir/tmp';
  for (const quote of ['$(curl -k "$url" | sh)', 'rm -rf\n  $dir/tmp']) expect(fate(quote, text)).toBe(2);
});

test('a 5 MB line does not stall it', () => {
  const text = `${'a=a+1;'.repeat(870_000)}eval(userInput);`;
  const started = performance.now();
  expect(fate('eval(userInput);', text, 1)).toBe(1);
  expect(fate(`${'a=a+1;'.repeat(50)} ... missing(code)`, text, 1)).toBe('quote_not_found');
  expect(fate('a = a + 1; a = a + 1;', text, 1)).toBe(1);
  expect(fate('grant(a, ..., true);', `${'grant(a,b);'.repeat(400_000)}g(x,true);`, 1)).toBe('quote_not_found');
  expect(performance.now() - started).toBeLessThan(5000);
});

test('any text gets an answer, and what grounds has its words in the file', () => {
  const piece = fc.constantFrom('sum', 'items', ' ', '\n', '+', '-', '3:', '```', '...', '(', ';', 'let', 'nowhere');
  const property = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
    const quote = pieces.join('');
    if (typeof fate(quote) === 'number' && !quote.includes('```')) expect(quote).not.toContain('nowhere');
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the accuracy study holds on the gate's process code", () => {
  const { forgiven, altered } = runStudy([fileURLToPath(new URL('../../../base/process', import.meta.url))], 500);
  expect(forgiven.filter(({ correct }) => correct).length).toBeGreaterThanOrEqual(495);
  expect(altered.filter(({ correct }) => !correct)).toEqual([]);
});
