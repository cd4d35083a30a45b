import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { markdownList } from '../../src/render/markdown.ts';

test.each([
  ['diff', '- assert_eq!(f(a_b), [1]);\n+ assert_eq!(f(a_b), [2]);'],
  ['text', 'Error:\n\n```\n# @someone <img src=x>'],
])('the further lines of an item stay as they are, in a block of %s', (lang, value) => {
  const item = (text: string, ...blocks: object[]) => ({ children: [{ children: [{ value: text }] }, ...blocks] });
  expect(fromMarkdown(markdownList([`a_b.rs: Rewritten:\n${value}`, 'Next'])).children).toMatchObject([
    { children: [item('a_b.rs: Rewritten:', { type: 'code', lang, value }), item('Next')] },
  ]);
});
