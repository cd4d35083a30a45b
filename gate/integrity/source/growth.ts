import { isSubsequence } from '../lists.ts';
import { equalsIn, type Group, isApplied, keyOf, type Node, splitAt } from './tree.ts';

/** What may be added to a statement: nothing, rows to a table of records, or items to any list. */
export type Growth = 'none' | 'rows' | 'items';

const LEADING_DOTS = /^"(?:\.\.?(?:\/|(?="$)))+/;
const MODIFIER = /^(?:export|final|private|protected|public|pub|mut)$/;

/** Who may see or set a variable does not change its value. */
export function withoutModifiers(nodes: Node[]): Node[] {
  return nodes.filter(({ text }, index) => !(MODIFIER.test(text) && nodes[index + 1]?.kind === 'word'));
}

/** Whether a statement `keeps` the old one, however it declares its variables. */
export function keepsStatement(old: Node[], now: Node[], growth: Growth): boolean {
  const [was, is] = [equalsIn(old), equalsIn(now)];
  if (was < 1 || is < 1) return keeps(old, now, growth);
  return (
    keepsTargets(withoutModifiers(old.slice(0, was)), withoutModifiers(now.slice(0, is)), growth) &&
    keeps(old.slice(was + 1), now.slice(is + 1), growth)
  );
}

/** A variable may gain a type or have it inferred, and a result that was dropped may get a name. */
function keepsTargets(old: Node[], now: Node[], growth: Growth): boolean {
  if (now.length === 2 && now[0]?.text === 'var') return old.length > 1 && old.at(-1)?.text === now[1]?.text;
  const named = old.map((node, index) => (node.text === '_' ? (now[index] ?? node) : node));
  return keeps(named, now[old.length]?.text === ':' ? now.slice(0, old.length) : now, growth);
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
