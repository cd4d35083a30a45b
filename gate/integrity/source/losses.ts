import { groupBy } from '../lists.ts';
import type { Essentials } from './essentials.ts';
import { keepsStatement } from './growth.ts';
import { newInputsOfTest } from './inputs.ts';
import type { Fact, Guard, Test } from './outline.ts';
import { bindingKey } from './scope.ts';
import { equalsIn, SEPARATOR, type Statement } from './tree.ts';

/** One way in which newer code proves less than the old. */
export type Loss =
  | { kind: 'disabled' | 'shadowed' | 'altered'; by: Statement; old?: Fact }
  | { kind: 'changed'; old: Fact; now: Fact | undefined };

/** How many near misses are tried for each fact, which keeps a wholesale rewrite from taking quadratic time. */
export const MOST_CANDIDATES = 50;

export function altered({ at }: Fact): Loss {
  return { kind: 'altered', by: at };
}

function newGuard(old: Guard[], now: Guard[]): Statement | undefined {
  return now.find(({ key }) => !old.some((guard) => guard.key === key))?.at;
}

/** A statement that gives a new meaning to a name which the fact uses. */
function shadow(old: Fact, now: Fact): Statement | undefined {
  const before = new Map(old.uses.map(({ name, binding }) => [name, binding]));
  return now.uses.find(({ name, binding }) => {
    if (!binding?.at || !before.has(name)) return false;
    const was = before.get(name);
    if (!was?.at) return true;
    const takesOver =
      (binding.again && !mayOverload(binding.at)) ||
      (binding.hides && !was.hides) ||
      (isImport(was.at) && !isImport(binding.at));
    return takesOver && bindingKey(was) !== bindingKey(binding);
  })?.binding?.at;
}

function isImport({ nodes }: Statement): boolean {
  return nodes.some(({ text }) => /^(?:import|require)$/.test(text));
}

/** A second function of one name replaces the first in scripting languages, but not in Java or Go. */
function mayOverload({ nodes }: Statement): boolean {
  const replaces =
    nodes.length <= 3 || nodes.some(({ text }) => /^(?:def|function|class|let|macro_rules|:?=)$/.test(text));
  return nodes.at(-1)?.kind === 'block' && !replaces;
}

function weakening(old: Fact, now: Fact): Loss | undefined {
  const guard = newGuard(old.guards, now.guards);
  if (guard) return { kind: 'disabled', by: guard, old };
  const by = shadow(old, now);
  return by && { kind: 'shadowed', by, old };
}

/** Pairs each essential old fact with a new one, and tells of those that have none as strong. */
export function lostFacts(old: Fact[], now: Fact[], essential: Essentials): Loss[] {
  const taken = new Set<Fact>();
  const pair = (
    facts: Fact[],
    keyOf: (fact: Fact) => string,
    newKeysOf: (fact: Fact) => string | string[] = keyOf,
  ): Fact[] => {
    const byKey = groupBy(now.filter((fact) => !taken.has(fact)).reverse(), newKeysOf);
    return facts.filter((fact) => {
      const twins = byKey.get(keyOf(fact)) ?? [];
      const twin = twins.slice(-MOST_CANDIDATES).findLast((each) => !taken.has(each) && !weakening(fact, each));
      if (!twin) return true;
      twins.splice(twins.lastIndexOf(twin), 1);
      taken.add(twin);
      return false;
    });
  };
  // A test may repeat one assertion for many values, so twins that check the same value are paired first.
  const withValues = ({ key, uses }: Fact): string => key + uses.map(({ binding }) => bindingKey(binding)).join();
  const plain = ({ key }: Fact): string => key;
  const changed = pair(pair(old, withValues), plain);
  const unpaired = pair(changed, plain, ({ aliases }) => aliases).filter((fact) => essential.has(fact));
  const spare = now.filter((fact) => !taken.has(fact));
  const byOpening = groupBy(spare, openingOf);
  return unpaired.flatMap((fact): Loss[] => {
    const similar = byOpening.get(openingOf(fact)) ?? [];
    const kept = similar
      .slice(0, MOST_CANDIDATES)
      .filter(
        (other) =>
          other.key === fact.key ||
          (fact.kind !== 'assertion' && keepsStatement(fact.at.nodes, other.at.nodes, essential.get(fact) ?? 'none')),
      );
    const heir = kept.find((other) => !weakening(fact, other)) ?? kept[0];
    if (!heir) return [{ kind: 'changed', old: fact, now: similar[0] ?? spare.find(({ kind }) => kind === fact.kind) }];
    similar.splice(similar.indexOf(heir), 1);
    const loss = weakening(fact, heir);
    return loss ? [loss] : [];
  });
}

function openingOf({ at, assigns }: Fact): string {
  // Several results are known by the call that gives them, since one may gain a name.
  if (at.nodes[1]?.text === ',') return at.nodes[equalsIn(at.nodes) + 1]?.text ?? '';
  return assigns[0] ?? (at.nodes[0]?.kind === 'string' ? '' : (at.nodes[0]?.text ?? ''));
}

export function lostFromTest(old: Test, now: Test, essential: Essentials): Loss[] {
  const guard = newGuard(old.guards, now.guards);
  if (guard) return [{ kind: 'disabled', by: guard }];
  const losses = lostFacts(old.facts, now.facts, essential);
  if (losses.length === 0) return newInputsOfTest(old.facts, now.facts, essential).map(altered);
  const renamed = withOldNames(old, now);
  return renamed && lostFacts(old.facts, renamed, essential).length === 0 ? [] : losses;
}

/** The new test's facts as they would be had its local variables not been renamed. */
function withOldNames(old: Test, now: Test): Fact[] | undefined {
  const localsOf = ({ facts }: Test): Set<string> => new Set(facts.flatMap(({ assigns }) => assigns));
  const [before, after] = [localsOf(old), localsOf(now)];
  const gone = [...before].filter((name) => !after.has(name));
  const fresh = [...after].filter((name) => !before.has(name));
  if (gone.length === 0 || gone.length !== fresh.length) return undefined;
  const names = new Map(fresh.map((name, index) => [name, gone[index] as string]));
  const restore = (word: string): string => names.get(word) ?? word;
  return now.facts.map((fact) => ({
    ...fact,
    key: fact.key
      .split(SEPARATOR)
      .map((word, index, words) => (words[index - 1] === '.' ? word : restore(word)))
      .join(SEPARATOR),
    guards: fact.guards.map(({ key, at }) => ({ key: key.replace(/(?<![.\w])\w+/g, restore), at })),
  }));
}
