import { groupBy } from '../lists.ts';
import type { Essentials } from './essentials.ts';
import type { Fact } from './outline.ts';
import { shortShape } from './tree.ts';

// Steps, such as `items.push(item)`, that change a value which old assertions rest on.

const RECEIVER = /^(?:await )?((?:self\.|this\.)?\w+)(?:\.\w+)+[(=]/;
const CHECKS = /^[\w. ]*\b_?(?:assert|check|verify|expect|must|should|test)|\(t[,)]/i;
/** Waiting, tidying up and talking to the runner give a test no input. */
const HOUSEKEEPING = /^[tbf]\.|^[\w. ]*\.(?:close|wait|join|flush|sync|stop|(?:un)?lock|mock(?:Clear|Restore))\w*\(/i;
const ITERATES = /^for\b|\.(?:forEach|each)\(/;

/** The variable that a statement may change, by calling one of its methods or setting one of its fields. */
export function receiverOf({ kind, at }: Fact): string {
  const shape = kind === 'assertion' ? '' : shortShape(at);
  return (!HOUSEKEEPING.test(shape) && RECEIVER.exec(shape)?.[1]) || '';
}

/** A test's new steps on its own values, before an old assertion. */
export function newInputsOfTest(old: Fact[], now: Fact[], essential: Essentials): Fact[] {
  const steps = uncheckedAdditions(old, now).filter(({ kind }) => kind === 'step');
  if (steps.length === 0) return [];
  const end = now.findLast(({ kind }) => kind === 'assertion')?.at.start ?? 0;
  const values = new Set([...essential.keys()].flatMap(({ assigns }) => assigns));
  // What a loop runs over is a table of cases, which may grow.
  const uses = old.flatMap(({ at, uses }) => (ITERATES.test(shortShape(at)) ? [] : uses));
  const inputs = new Set(uses.flatMap(({ name, binding }) => (binding || values.has(name) ? name : [])));
  return steps.filter((fact) => fact.at.start < end && inputs.has(receiverOf(fact)));
}

/** New steps in a hook, fixture or helper on a value that it makes for the tests. */
export function newInputsOfSetup(old: Fact[], now: Fact[], essential: Essentials): Fact[] {
  const slot = ({ guards }: Fact, name: string): string => `${guards.at(-1)?.key} ${name}`;
  const made = old.filter((fact) => fact.deferred && essential.has(fact));
  const slots = new Set(made.flatMap((fact) => fact.assigns.map((name) => slot(fact, name))));
  return uncheckedAdditions(old, now).filter((fact) => slots.has(slot(fact, receiverOf(fact))));
}

/** What was added, unless it comes with a new check or case, which would account for it. */
function uncheckedAdditions(old: Fact[], now: Fact[]): Fact[] {
  if (now.length === old.length) return [];
  const known = groupBy(old, ({ key }) => key);
  const added = now.filter(({ key }) => !known.get(key)?.pop());
  const gainsCases = [...known.values()].some(({ length }) => length > 0);
  return gainsCases || added.some(({ kind, at }) => kind === 'assertion' || CHECKS.test(shortShape(at))) ? [] : added;
}
