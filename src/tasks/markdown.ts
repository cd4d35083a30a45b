import type { Nodes, Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { frontmatterFromMarkdown } from 'mdast-util-frontmatter';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { frontmatter } from 'micromark-extension-frontmatter';
import { gfm } from 'micromark-extension-gfm';

// The parser's time grows with the square of each of these.
const TOO_DEEP =
  /^(?![-* \t]*$)(?:[ \t]{0,4}(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){50}|^[ \t>]{200,}(?:[-+*]|\d+[.)])[ \t]/m;
const LONG_FENCE = /`{100}/;
const MOST_MARKS = 10_000;
const BLOCK_START = /\n[ \t]*(?=\n|[-+*] |\||#|\d+\. )/;

/** Why a text cannot be parsed in reasonable time, if it cannot. */
export function excessOf(text: string): string | undefined {
  if (TOO_DEEP.test(text)) return 'nests quotes or lists 50 deep';
  if (LONG_FENCE.test(text)) return 'has 100 backticks in a row';
  const crowded = text.split(BLOCK_START).some((block) => block.split(/[*_~[\]\n]/).length > MOST_MARKS);
  return crowded ? `has over ${MOST_MARKS} lines, brackets and emphasis marks in one paragraph` : undefined;
}

/** GitHub's Markdown, with YAML or TOML front matter. */
export function parseMarkdown(text: string): Root {
  return fromMarkdown(text, {
    extensions: [gfm(), frontmatter(['yaml', 'toml'])],
    mdastExtensions: [gfmFromMarkdown(), frontmatterFromMarkdown(['yaml', 'toml'])],
  });
}

/** A node and all below it, in reading order. */
export function nodesOf(root: Nodes): Nodes[] {
  const found: Nodes[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    if ('children' in node) for (const child of [...node.children].reverse()) pending.push(child);
  }
  return found;
}

/** The words of a node, without its code and markup. */
export function proseOf(root: Nodes): string {
  const wordsOf = (node: Nodes): string => {
    if (node.type === 'text') return node.value;
    if (node.type === 'html') return node.value.replace(/<!--.*?(?:-->|$)|<[^<>]*>/gs, ' ');
    if (node.type === 'image' || node.type === 'imageReference') return ` ${node.alt ?? ''} `;
    return node.type === 'inlineCode' || node.type === 'break' ? ' ' : '';
  };
  return nodesOf(root).map(wordsOf).join('');
}

/** The blocks that hold text and no other block, in reading order. */
export function leafBlocksOf(node: Nodes): Nodes[] {
  if (['paragraph', 'heading', 'tableCell', 'html', 'code'].includes(node.type)) return [node];
  return 'children' in node ? node.children.flatMap(leafBlocksOf) : [];
}
