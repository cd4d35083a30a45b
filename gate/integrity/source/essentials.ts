import { groupBy } from '../lists.ts';
import { roleOf } from '../roles.ts';
import type { Growth } from './growth.ts';
import { receiverOf } from './inputs.ts';
import type { Language } from './languages.ts';
import type { Fact } from './outline.ts';
import type { TestFile } from './test-file.ts';
import { blocksOf, shortShape } from './tree.ts';

/** The facts that a later version must keep, and how each may grow. */
export type Essentials = Map<Fact, Growth>;

const COLLECTS = /=(?:\(|.*\b(?:of|asList|\w+Of|Set|Map|set|dict|from|append)\()/;

/** Assertions, what tests do, and the values and helpers that those rest on. */
export function essentials(file: TestFile): Essentials {
  const inTests = file.tests.flatMap(({ facts }) => facts);
  const all = [...inTests, ...file.shared];
  const owned = groupBy(all, (fact) => [fact.owner ?? '', receiverOf(fact), ...fact.assigns]);
  const isHelper = roleOf(file.path) !== 'test' && file.tests.length === 0;
  const isCall = ({ kind, deferred, at }: Fact): boolean =>
    kind === 'step' && !deferred && !file.language.hook.test(shortShape(at));
  const { sketched } = file.language;
  const needed = new Set([
    ...all.filter(({ kind }) => sketched || kind === 'assertion' || kind === 'cases'),
    ...inTests.filter(({ kind, at }) => kind === 'step' || at.nodes.at(-1)?.text === '('),
    ...file.shared.filter((fact) => (isHelper ? isResult(fact) : isCall(fact))),
  ]);
  for (const { uses } of needed) {
    for (const { name } of uses) {
      for (const fact of owned.get(name) ?? []) needed.add(fact);
      owned.delete(name);
    }
  }
  const asserted = new Set(
    all.flatMap(({ kind, uses }) =>
      kind === 'assertion' ? uses.filter(({ whole }) => whole).map(({ name }) => name) : [],
    ),
  );
  const local = new Set(inTests);
  return new Map([...needed].map((fact) => [fact, growthOf(fact, asserted, local.has(fact), file.language)]));
}

/** What a helper file hands to tests that we do not see. */
function isResult({ kind, deferred, at }: Fact): boolean {
  return deferred
    ? at.isValue || at.nodes[0]?.text === 'return'
    : kind === 'declaration' && !/^(?:module\.)?exports=|^__all__/.test(shortShape(at));
}

function growthOf(fact: Fact, asserted: Set<string>, inTest: boolean, { sketched }: Language): Growth {
  const { kind, assigns, at, deferred } = fact;
  if (kind === 'assertion' || assigns.some((name) => asserted.has(name))) return 'none';
  if (kind === 'cases' || blocksOf(at.nodes).length > 0) return 'items';
  // Where assertions are not all known, any step may be one.
  if (sketched && kind === 'step' && at.nodes[0]?.text !== 'return') return 'none';
  // A further argument changes what a test exercises, unless the call only collects cases.
  const isCall = inTest && at.nodes.at(-1)?.text === '(' && !COLLECTS.test(shortShape(at));
  if (kind === 'declaration') return isCall ? 'rows' : 'items';
  const isTable = at.nodes.some((node) => node.kind === 'group' && node.items.at(-1)?.text === '{');
  return deferred || isTable ? 'items' : 'rows';
}
