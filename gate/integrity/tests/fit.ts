import { groupBy, similarity } from '../lists.ts';
import { isDispensable } from '../syntax/outline.ts';
import { bodyOf, has, is, keyOf, linksOf, nodesOf, type Syntax, valueIn, wordsIn } from '../syntax/tree.ts';
import { isClaim, operandsIfImplied } from './claims.ts';

// The rule behind all others: old code survives if its tree is still there, with nothing but additions.

export interface Loss {
  old: Syntax;
  /** What stands in its place. */
  now?: Syntax;
}

export interface Fit {
  lost: Loss[];
  /** The statements and parameters that the new code has besides. */
  added: Syntax[];
}

const EXACT: Fit = { lost: [], added: [] };
const LENGTH = /^len\(|\.(?:len|size|is_empty|isEmpty)\(\)$/;
const ITEM = /^(?:# \[[^\]]*\] )*(?:pub )?(?:fn|mod|struct|enum|static ref) (\w+)/;

export function survives(old: Syntax, now: Syntax): boolean {
  return fit(old, now)?.lost.length === 0;
}

/** How `old` lies in `now`. Gives nothing if they differ outside their blocks. */
export function fit(old: Syntax, now: Syntax): Fit | undefined {
  if (keyOf(old) === keyOf(now)) return EXACT;
  const found = old.type === now.type ? fitAlike(old, now) : undefined;
  return found ?? fitUnlike(old, now) ?? withFurtherRows(old, now) ?? withResultKept(old, now);
}

function fitAlike(old: Syntax, now: Syntax): Fit | undefined {
  if (old.type === 'block') return fitBlock(old.kids, now.kids);
  if (is(old, 'table') || old.type === 'fields') return keepsRows(old.kids, now.kids) ? EXACT : undefined;
  if (old.type === 'expression_switch_statement') return fitCases(old.kids, now.kids);
  if (old.type === 'token_tree') return fitAll(old.kids, withoutNewItems(now.kids, wordsIn(old)));
  if (old.type === 'arguments' && is(old.kids[0], 'title') && bodyOf(old))
    return fitAll(old.kids.slice(1), now.kids.slice(1));
  if (old.type === 'parameters') {
    const kept = fitAll(old.kids, now.kids.slice(0, old.kids.length));
    return kept && { lost: kept.lost, added: now.kids.slice(old.kids.length) };
  }
  const checksError = old.token === '_' && now.token === 'err';
  return old.token === now.token || checksError ? fitAll(old.kids, now.kids) : undefined;
}

function fitUnlike(old: Syntax, now: Syntax): Fit | undefined {
  const [oldInner, newInner] = [old.kids[0], now.kids[0]];
  // Awaiting a result or naming it loses nothing, and neither does not returning what a plain assertion gives.
  if (newInner && now.type !== old.type && (now.type === 'await' || now.type === 'as_pattern'))
    return fit(old.type === 'return' && oldInner ? oldInner : old, newInner);
  if (oldInner && old.type === 'return' && now.type !== 'return' && isClaim(oldInner)) return fit(oldInner, now);
  if (old.type === 'return' && is(now, 'provides')) return fitAll(old.kids, now.kids.slice(1));
  const checked = old.type === 'call' && !is(old, 'assertion') ? checkedCallIn(now) : undefined;
  if (checked) return fit(old, checked);
  for (const [before, after] of operandsIfImplied(old, now)) {
    const found = fitAll(before, after);
    if (found) return found;
  }
  return undefined;
}

/** What a loop or a mark goes through may be continued: `a.chain(b)`, `a.concat(b)`, `a + b`. */
function withFurtherRows(old: Syntax, now: Syntax): Fit | undefined {
  if (!is(old, 'rows')) return undefined;
  for (let head: Syntax | undefined = now; head; head = continuedBy(head)) if (keyOf(head) === keyOf(old)) return EXACT;
  return undefined;
}

function continuedBy({ type, kids: [first, second] }: Syntax): Syntax | undefined {
  if (type === 'binary_operator') return second?.token === '+' ? first : undefined;
  const [head, method] = type === 'call' && first?.type === 'access' ? first.kids : [];
  return /^(?:chain|concat)$/.test(method?.token ?? '') ? head : undefined;
}

/** A step whose result is now given a name. That name is an addition like any other. */
function withResultKept(old: Syntax, now: Syntax): Fit | undefined {
  const isStep = /^(?:call|await)$/.test(old.type) && !is(old, 'value');
  const value = isStep && is(now, 'declaration') && !has(now, 'writes') ? valueIn(now) : undefined;
  const kept = value && fit(old, value);
  return kept && joined([kept, { lost: [], added: now.kids.filter((kid) => is(kid, 'binds')) }]);
}

/**
 * A Rust macro such as `proptest!` holds its items as bare tokens. Each has its attributes before it, and ends with a
 * block. One that defines a name of its own leaves the old ones as they were.
 */
function withoutNewItems(tokens: Syntax[], known: string[]): Syntax[] {
  const ends = tokens.flatMap(({ source }, at) => (source.startsWith('{') ? at + 1 : []));
  const items = [0, ...ends].map((start, at) => tokens.slice(start, ends[at]));
  const isNew = (item: Syntax[]): boolean => {
    const name = ITEM.exec(item.map(({ source }) => source).join(' '))?.[1];
    return name !== undefined && !known.includes(name);
  };
  return items.filter((item) => !isNew(item)).flat();
}

/** A Go switch may gain a case for another string. It is an addition like any other. */
function fitCases(old: Syntax[], now: Syntax[]): Fit | undefined {
  const known = old.map(labelOf);
  const added = now.filter((each) => !known.includes(labelOf(each)) && labelOf(each) !== undefined);
  const kept = fitAll(
    old,
    now.filter((each) => !added.includes(each)),
  );
  return kept && joined([kept, { lost: [], added }]);
}

/** The one string that a `case` is for. */
export function labelOf({ type, kids: [, label, colon] }: Syntax): string | undefined {
  return type === 'expression_case' && label?.type === 'string' && colon?.token === ':' ? label.token : undefined;
}

/** The call whose error this checks or drops in so many words. */
function checkedCallIn(node: Syntax): Syntax | undefined {
  if (node.type === 'try_expression') return node.kids[0];
  if (is(node, 'declaration'))
    return node.kids.every((kid) => !is(kid, 'binds') || /^(?:_|err)$/.test(kid.token)) ? valueIn(node) : undefined;
  const links = linksOf(node);
  if (links.at(-2)?.token === 'NoError') return links.at(-1)?.kids[1];
  const [, first, , block, ...more] = node.type === 'if_statement' ? node.kids : [];
  const onlyFails = more.length === 0 && block?.kids.every((each) => is(each, 'failure'));
  return first && onlyFails && is(first, 'declaration') ? checkedCallIn(first) : undefined;
}

function fitAll(old: Syntax[], now: Syntax[]): Fit | undefined {
  if (old.length !== now.length) return undefined;
  const fits: Fit[] = [];
  for (const [index, node] of old.entries()) {
    const found = fit(node, now[index] as Syntax);
    if (!found) return undefined;
    fits.push(found);
  }
  return joined(fits);
}

/** Each old row is there as it was, and no new one takes over its key. */
function keepsRows(old: Syntax[], now: Syntax[]): boolean {
  const keys = (rows: Syntax[]): string[] =>
    rows.flatMap((row) => (row.type === 'pair' ? row.kids.slice(0, 1).map(keyOf) : []));
  const spreads = (rows: Syntax[]): number =>
    rows.filter(({ type }) => /^(?:spread_element|dictionary_splat)$/.test(type)).length;
  const repeats = (rows: Syntax[]): number =>
    keys(rows).length - new Set(keys(rows)).size + (keys(rows).length > 0 ? spreads(rows) : 0);
  // A repeated row counts, since the loop may carry state from one to the next.
  const rows = groupBy(now, keyOf);
  const isKept = (row: Syntax): boolean =>
    rows.get(keyOf(row))?.pop() !== undefined || (has(row, 'assertion') && now.some((each) => survives(row, each)));
  return old.every(isKept) && repeats(now) <= repeats(old);
}

function fitBlock(old: Syntax[], now: Syntax[]): Fit {
  const fits: Fit[] = [];
  let missing: Missing[] = [];
  let next = 0;
  for (const node of old.flatMap((each) => checksFreedFrom(each, now) ?? each)) {
    const tried = new Map<Syntax, Fit | undefined>();
    const isHeir = (each: Syntax): boolean => tried.set(each, fit(node, each)).get(each)?.lost.length === 0;
    const index = now.findIndex((each, at) => at >= next && isHeir(each));
    if (index >= 0) {
      fits.push(pairUp(missing, now.slice(next, index)), tried.get(now[index] as Syntax) ?? EXACT);
      [missing, next] = [[], index + 1];
    } else if (!isDispensable(node)) missing.push({ node, tried });
  }
  return joined([...fits, pairUp(missing, now.slice(next))]);
}

/** The assertions of a plain `if` that is gone. They demand more where they always run. */
function checksFreedFrom(old: Syntax, now: Syntax[]): Syntax[] | undefined {
  const [, condition, block, ...more] = /^if_(?:statement|expression)$/.test(old.type) ? old.kids : [];
  if (!condition || block?.type !== 'block' || more.length > 0 || block.kids.length === 0) return undefined;
  const hasEffect = (node: Syntax): boolean =>
    is(node, 'binds', 'writes') || (node.type === 'call' && !LENGTH.test(node.source));
  const isCheck = (node: Syntax): boolean => is(node, 'assertion') && !has(node, 'failure');
  const isKept = now.some(({ kids: [, other] }) => other !== undefined && keyOf(other) === keyOf(condition));
  return block.kids.every(isCheck) && !isKept && !nodesOf(condition).some(hasEffect) ? block.kids : undefined;
}

interface Missing {
  node: Syntax;
  /** Kept, since fitting them again at each level would take exponential time. */
  tried: Map<Syntax, Fit | undefined>;
}

/** Gives each missing statement the likeliest of those that stand where it stood. */
function pairUp(missing: Missing[], others: Syntax[]): Fit {
  let rest = others;
  const fits = missing.map(({ node, tried }, index): Fit => {
    const scores = rest.map((each) => similarity(wordsIn(node), wordsIn(each)));
    const isOneForOne = missing.length - index === rest.length;
    const best = isOneForOne ? 0 : scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0.3));
    const now = rest[best];
    rest = rest.slice(best + 1);
    return (now && tried.get(now)) ?? { lost: [{ old: node, now }], added: [] };
  });
  return joined([...fits, { lost: [], added: rest }]);
}

function joined(fits: Fit[]): Fit {
  return { lost: fits.flatMap(({ lost }) => lost), added: fits.flatMap(({ added }) => added) };
}
