import { shortShape } from './headers.ts';
import type { Language } from './languages.ts';
import { type Group, isApplied, keyOf, type Node, type Statement, splitAt } from './tree.ts';

/** What may be added to a statement: nothing, rows to a table of records, or items to any list. */
export type Growth = 'none' | 'rows' | 'items';

const LEADING_DOTS = /^"(?:\.\.?(?:\/|(?="$)))+/;

/** Whether a statement `keeps` the old one, where a variable may also gain a type. */
export function keepsStatement(old: Node[], now: Node[], growth: Growth): boolean {
  const [colon, equals] = [':', '='].map((mark) => now.findIndex(({ text }) => text === mark)) as [number, number];
  return (
    keeps(old, now, growth) ||
    (colon > 0 &&
      colon < equals &&
      keeps(
        old,
        now.filter((_, index) => index < colon || index >= equals),
        growth,
      ))
  );
}

/** Whether `now` is `old`, but for the growth allowed and for relative paths that follow a moved file. */
function keeps(old: Node[], now: Node[], growth: Growth): boolean {
  return (
    old.length === now.length &&
    old.every((node, index) => {
      const other = now[index] as Node;
      if (node.kind === 'string' && other.kind === 'string') return keepsString(node.text, other.text, growth);
      if (node.kind !== 'group' || other.kind !== 'group') return node.text === other.text;
      if (/^(?:require|import)$/.test(old[index - 1]?.text ?? '')) return true;
      return node.text === other.text && keepsItems(node, other, node.text === '(' && isApplied(old, index), growth);
    })
  );
}

function keepsString(old: string, now: string, growth: Growth): boolean {
  if (old.replace(LEADING_DOTS, '"') === now.replace(LEADING_DOTS, '"')) return true;
  const rows = (text: string): string[] => text.split('\n').map((line) => line.replace(/\s+/g, ''));
  return growth === 'items' && old.includes('\n') && isSubsequence(rows(old), rows(now), (a, b) => a === b);
}

function keepsItems(old: Group, now: Group, isCall: boolean, growth: Growth): boolean {
  const [before, after] = [splitAt(',', old.items), splitAt(',', now.items)];
  const isRecord = (item: Node[]): boolean => item.at(-1)?.kind === 'group';
  const mayGrow = growth === 'items' || (growth === 'rows' && !isCall && before.every(isRecord));
  if (!mayGrow && before.length !== after.length) return false;
  // A row stays as it is, but a named list inside a table, such as `valid: […]`, is a table too.
  const holdsTable = (item: Node[]): boolean => isCall || (old.text === '{' && item.at(-1)?.text === '[');
  if (isSubsequence(before, after, (a, b) => keeps(a, b, holdsTable(a) ? growth : 'none'))) return true;
  if (!mayGrow || isCall) return false;
  const reordered = new Set(after.map(keyOf));
  return growth === 'items' && before.every(isRecord) && before.every((item) => reordered.has(keyOf(item)));
}

export function isSubsequence<T>(old: T[], now: T[], same: (old: T, now: T) => boolean): boolean {
  let found = 0;
  for (const item of now) if (found < old.length && same(old[found] as T, item)) found++;
  return found === old.length;
}

/** An assertion without the text that it prints when it fails, which may change. */
export function withoutMessage(assertion: Statement, { messages = [], syntax }: Language): Node[] {
  const { nodes } = assertion;
  if (syntax.statements === 'indentation' && nodes[0]?.text === 'assert') return operandsOf(nodes, 1);
  const shape = shortShape(assertion);
  const count = messages.find(([pattern]) => pattern.test(shape))?.[1];
  const call = nodes.find((node) => node.kind === 'group');
  if (count === undefined || !call || call !== nodes.at(-1)) return nodes;
  return [...nodes.slice(0, -1), { ...call, items: count === 0 ? [] : operandsOf(call.items, count) }];
}

function operandsOf(list: Node[], count: number): Node[] {
  const comma = list.flatMap(({ text }, index) => (text === ',' ? index : []))[count - 1];
  return comma !== undefined && list[comma + 1]?.kind === 'string' ? list.slice(0, comma) : list;
}
