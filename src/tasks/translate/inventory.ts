import type { Nodes } from 'mdast';
import { nodesOf } from '../markdown.ts';

export type ItemKind = 'code' | 'url' | 'placeholder' | 'tag' | 'heading' | 'structure';

/** Something that must be in a translation just as it is in the source. */
export interface Item {
  kind: ItemKind;
  text: string;
  line: number;
}

const PLACEHOLDER = new RegExp(
  [
    /\{\{[^{}\n]*\}\}|\{%[^{}\n]*%\}|<%[^<>\n]*%>/, // Mustache, Jinja, ERB
    /\{\w+(?=,\s*(?:plural|select|selectordinal)\b)/, // The variable of an ICU choice, whose branches are prose
    /(?<!(?:\}|plural,|select,|ordinal,)\s{0,9}(?:zero|one|two|few|many|other|male|female|=\d{1,9}) ?)\{[\p{L}\d_.]+\}/u,
    /[$%#]\{[^{}\n]*\}|\{\}|\{\$[\w-]+\}|\{[\w.]*[:!][^{}\s]+\}|\{\w+,\s*(?:number|date|time)[^{}]*\}/,
    /%[A-Z_]{2,}%|%\(\w+\)[-+0#.\d]*[a-z]/, // Windows, Python
    /(?<!\d)%(?:\d+\$)?[-+0#]?\d*(?:\.\d+)?l{0,2}[sdifuxXvq@](?![a-z]{2})|(?<!\d)%\d\b/, // printf, Qt
    /\$[A-Z_][A-Z_\d]+\b|\$[a-z_]\w*|\[REDACTED(?:-\d+)?\]|\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
const TAG = /<\/?[A-Za-z\d][^<>]*>/g;
const TRANSLATED_ATTRIBUTE = /\b(alt|title|placeholder|label|summary)\s*=\s*("[^"]*"|'[^']*')/gi;
const CODE_ELEMENT = /<(pre|code|script|style)\b[^<>]*>(.*?)(?:<\/\1>|$)/gis;
const BARE_URL = /\b[a-z][a-z\d+]{1,15}:\/\/[^\s<>"']*[\w/=#]/gi;

export function inventoryOf(root: Nodes): Item[] {
  let line = 1;
  return nodesOf(root).flatMap((node) => {
    line = node.position?.start.line ?? line;
    return itemsOf(node).map(([kind, text]) => ({ kind, text, line }));
  });
}

type Found = [kind: ItemKind, text: string];

function itemsOf(node: Nodes): Found[] {
  const all = (kind: ItemKind, text: string, pattern: RegExp): Found[] =>
    (text.match(pattern) ?? []).map((match) => [kind, match]);
  // TOML front matter is missing from mdast's types.
  if (['yaml', 'toml'].includes(node.type) && 'value' in node) {
    const keys = all('structure', node.value, /^[ \t]*[\w.-]+(?=[ \t]*[:=])/gm);
    return [
      ...keys.map(([kind, key]): Found => [kind, `front matter key ${key}`]),
      ...all('url', node.value, BARE_URL),
    ];
  }
  switch (node.type) {
    case 'code':
      return [['code', [node.lang, node.meta, node.value].filter(Boolean).join('\n')]];
    case 'inlineCode':
      return [['code', node.value.replaceAll('\n', ' ')]];
    case 'link':
    case 'image':
    case 'definition':
      return [['url', node.url]];
    case 'footnoteReference':
    case 'footnoteDefinition':
      return [['structure', `footnote ${node.identifier}`]];
    case 'heading':
      return [['heading', `level ${node.depth}`]];
    case 'paragraph':
      return [['structure', 'paragraph']];
    case 'blockquote':
      return [['structure', 'quotation']];
    case 'listItem':
      return [['structure', node.checked === null ? 'list item' : `${node.checked ? 'done' : 'open'} task`]];
    case 'tableRow':
      return [['structure', `table row of ${node.children.length}`]];
    case 'text':
      return [
        ...all('placeholder', node.value, PLACEHOLDER),
        ...all('tag', node.value, /<\/?\d+\/?>/g),
        // The parser makes links of the others.
        ...all('url', node.value.replace(/https?:\/\/\S+/gi, ''), BARE_URL),
      ];
    case 'html':
      return [
        ...all('tag', node.value.replace(TRANSLATED_ATTRIBUTE, '$1').replace(/\s+/g, ' '), TAG),
        ...[...node.value.matchAll(CODE_ELEMENT)].flatMap(([, , code]): Found[] => (code ? [['code', code]] : [])),
        ...all('placeholder', node.value, PLACEHOLDER),
        ...all('url', node.value.replace(TAG, ' '), BARE_URL),
      ];
    default:
      return [];
  }
}
