import type { Nodes } from 'mdast';
import { excessOf, leafBlocksOf, parseMarkdown, proseOf } from '../markdown.ts';
import { type Item, type ItemKind, inventoryOf } from './inventory.ts';
import { swappedTargets, withPlainTargets } from './links.ts';
import { honours, type Term, termFinder } from './terms.ts';

export interface Difference {
  kind: ItemKind | 'glossary' | 'secret';
  /** In the source; for something added, in the translation. */
  line: number;
  message: string;
}

const SHOWN_LENGTH = 80;

/** Every way in which a translation has changed what it had to keep. */
export function compare(source: string, translation: string, terms: Term[]): Difference[] {
  const excess = excessOf(translation);
  if (excess) return [{ kind: 'structure', line: 1, message: `The translation ${excess}.` }];
  const parse = (text: string): Nodes => withPlainTargets(parseMarkdown(text));
  const [before, after] = [parse(source), parse(translation)];
  const [had, has] = [inventoryOf(before), inventoryOf(after)];
  const [blocks, translated] = [leafBlocksOf(before), leafBlocksOf(after)];
  const changed = [
    ...surplus(had, has).map((item) => difference(item, 'is missing or changed')),
    ...surplus(has, had).map((item) => difference(item, 'was added')),
  ];
  const reordered = changed.some(({ kind }) => kind === 'heading') ? [] : headingOrder(had, has);
  const misplaced =
    changed.length > 0 ? [] : [...argumentOrder(had, has), ...tagOrder(had, has), ...movedItems(blocks, translated)];
  return [...changed, ...reordered, ...misplaced, ...missingTerms(blocks, translated, terms)].sort(
    (a, b) => a.line - b.line,
  );
}

/** The items that `others` has no match for. Order does not count, since languages differ in it. */
function surplus(items: Item[], others: Item[]): Item[] {
  const keyOf = ({ kind, text }: Item): string => `${kind} ${text}`;
  const unmatched = new Map<string, number>();
  for (const key of others.map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const left = unmatched.get(keyOf(item)) ?? 0;
    unmatched.set(keyOf(item), left - 1);
    return left <= 0;
  });
}

function difference({ kind, text, line }: Item, what: string): Difference {
  const shown = JSON.stringify(text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text);
  const name = kind === 'structure' ? `A ${text}` : kind === 'heading' ? `A ${text} heading` : `The ${kind} ${shown}`;
  return { kind, line, message: `${name} ${what}.` };
}

function headingOrder(had: Item[], has: Item[]): Difference[] {
  const headings = (items: Item[]): Item[] => items.filter(({ kind }) => kind === 'heading');
  const after = headings(has);
  return headings(had).flatMap((item, index) =>
    item.text === after[index]?.text ? [] : difference(item, `became ${after[index]?.text}`),
  );
}

/** printf fills unnumbered placeholders in turn, so theirs is an order that a translation must keep. */
function argumentOrder(had: Item[], has: Item[]): Difference[] {
  const positional = (items: Item[]): Item[] =>
    items.filter(({ kind, text }) => kind === 'placeholder' && /^%[-+#.\d]*l{0,2}[a-zX@]$/.test(text));
  const after = positional(has);
  const moved = positional(had).find((item, index) => item.text !== after[index]?.text);
  return moved ? [difference(moved, 'has changed places with another')] : [];
}

/** Tags may move, but none may come to be closed before it is opened. */
function tagOrder(had: Item[], has: Item[]): Difference[] {
  const unopened = (items: Item[]): Item[] => {
    const open = new Map<string, number>();
    return items.filter(({ kind, text }) => {
      const [, slash, name = ''] = (kind === 'tag' && /^<(\/?)([\w-]+)/.exec(text)) || [];
      const depth = (open.get(name) ?? 0) + (slash ? -1 : 1);
      open.set(name, Math.max(depth, 0));
      return depth < 0;
    });
  };
  return surplus(unopened(has), unopened(had)).map((item) => difference(item, 'comes before its opening tag'));
}

/** Nothing is missing from the whole, but each item must also be in its own block, and each target with its link. */
function movedItems(blocks: Nodes[], translated: Nodes[]): Difference[] {
  return blocks.flatMap((block, index) => {
    const counterpart = translated[index];
    if (!counterpart || blocks.length !== translated.length) return [];
    const moved = surplus(inventoryOf(block), inventoryOf(counterpart)).filter(({ kind }) => kind !== 'heading');
    if (moved.length > 0) return moved.map((item) => difference(item, 'has moved to another block'));
    return swappedTargets(block, counterpart).map((text) =>
      difference({ kind: 'url', text, line: lineOf(block) }, 'has changed places with that of another link'),
    );
  });
}

function lineOf(block: Nodes): number {
  return block.position?.start.line ?? 1;
}

/** Block by block where the blocks still pair up, so that one right use does not excuse a wrong one elsewhere. */
function missingTerms(blocks: Nodes[], after: Nodes[], terms: Term[]): Difference[] {
  if (terms.length === 0) return [];
  const translated = after.map(proseOf);
  const whole = translated.join('\n');
  const termsIn = termFinder(terms);
  return blocks.flatMap((block, index) => {
    const counterpart = blocks.length === translated.length ? (translated[index] ?? '') : whole;
    return termsIn(proseOf(block))
      .filter((term) => !honours(counterpart, term))
      .map(({ source, target }): Difference => {
        const what = source === target ? 'was not kept' : `is not translated as "${target}"`;
        return { kind: 'glossary', line: lineOf(block), message: `The term "${source}" ${what}.` };
      });
  });
}
