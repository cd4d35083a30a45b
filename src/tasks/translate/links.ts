import type { Nodes } from 'mdast';
import { nodesOf } from '../markdown.ts';

/** East Asian punctuation ends an address for a reader, though not for the parser. */
const WIDE_PUNCTUATION = /[\u3000-\u303f\uff00-\uffef].*/s;
const WORD = /\p{sc=Latin}{3,}|\d+/gu;

/** Turns references into plain links and images, and leaves each the target that a reader sees. */
export function withPlainTargets(root: Nodes): Nodes {
  const nodes = nodesOf(root);
  for (const node of nodes) if ('url' in node) node.url = node.url.replace(WIDE_PUNCTUATION, '');
  const definitions = nodes.filter((node) => node.type === 'definition');
  const targets = new Map(definitions.reverse().map(({ identifier, url }) => [identifier, url]));
  for (const node of nodes) {
    if (node.type !== 'linkReference' && node.type !== 'imageReference') continue;
    Object.assign(node, { type: node.type.replace('Reference', ''), url: targets.get(node.identifier) });
  }
  return root;
}

/**
 * The targets that now stand under another link's text. Links may change places within a block, so order shows
 * nothing. A word that the translation kept does: it belongs to one target before, and to another after.
 */
export function swappedTargets(block: Nodes, translated: Nodes): string[] {
  const [had, has] = [targetsByWord(block), targetsByWord(translated)];
  const kept = [...had].filter(([word, url]) => url !== undefined && has.get(word) !== undefined);
  const confirmed = new Set(kept.filter(([word, url]) => has.get(word) === url).map(([, url]) => url));
  return [...new Set(kept.flatMap(([, url]) => (url === undefined || confirmed.has(url) ? [] : url)))];
}

/** A word that several targets share has none. */
function targetsByWord(block: Nodes): Map<string, string | undefined> {
  const targets = new Map<string, string | undefined>();
  for (const link of nodesOf(block)) {
    if (link.type !== 'link' && link.type !== 'image') continue;
    for (const word of wordsOf(link)) {
      targets.set(word, targets.has(word) && targets.get(word) !== link.url ? undefined : link.url);
    }
  }
  return targets;
}

/** Those that a translation may well keep: names, code and numbers. */
function wordsOf(link: Nodes): string[] {
  if (link.type === 'image') return link.alt?.toLowerCase().match(WORD) ?? [];
  return nodesOf(link).flatMap((node) => {
    if (node.type === 'inlineCode') return node.value;
    if (node.type === 'image') return `link around ${node.url}`;
    return (node.type === 'text' && node.value.toLowerCase().match(WORD)) || [];
  });
}
