import { roleOf } from '../roles.ts';
import type { Growth } from './growth.ts';
import { type Hazard, hazardsOf } from './hazards.ts';
import { markedShape, shortShape } from './headers.ts';
import type { Language } from './languages.ts';
import { type Fact, type Outline, outlineOf } from './outline.ts';
import { parse } from './parse.ts';
import { blocksOf, childrenOf, deepKeyOf, descend, type Statement } from './tree.ts';

const COLLECTS = /=(?:\(|.*\b(?:of|asList|\w+Of|Set|Map|set|dict|from|append)\()/;

/** One version of a file that holds tests or their helpers. */
export interface TestFile extends Outline {
  path: string;
  text: string;
  language: Language;
  statements: Statement[];
  hazards: Hazard[];
}

/** Throws a `RangeError` when the source is too long or too deeply nested. */
export function readTestFile(path: string, text: string, language: Language): TestFile {
  const parsed = parse(text, language.syntax, { balanced: language.sketched });
  const statements = roleOf(path) ? parsed : inlineTests(parsed, language);
  // A macro defined anywhere in a crate's source can reach its tests.
  const tampering = roleOf(path)
    ? []
    : parsed.flatMap(descend).filter((each) => language.tampering?.test(shortShape(each)));
  const outline = outlineOf(statements, path, language);
  return {
    ...outline,
    path,
    text,
    language,
    statements,
    hazards: hazardsOf([...new Set([...statements, ...tampering])], outline, path, language),
  };
}

/** The parts of a Rust source file that only `cargo test` builds. */
export function inlineTests(statements: Statement[], language: Language): Statement[] {
  return statements.flatMap((statement) => {
    if (isTestOnly(statement, language)) return [statement];
    const inner = language.suite?.test(shortShape(statement)) ? inlineTests(childrenOf(statement), language) : [];
    const nodes = statement.nodes.map((node) => (node.kind === 'block' ? { ...node, body: inner } : node));
    return inner.length > 0 ? [{ ...statement, nodes }] : [];
  });
}

export function isTestOnly(statement: Statement, language: Language): boolean {
  const marked = markedShape(statement);
  return /#\[cfg\((?!not\(test)[^\]]*\btest\b|^#!\[cfg\(/.test(marked) || Boolean(language.test?.test(marked));
}

export function sameCode(a: TestFile, b: TestFile): boolean {
  return a.statements.length === b.statements.length && deepKeyOf(a.statements) === deepKeyOf(b.statements);
}

/**
 * The facts that a later version must keep, and how each may grow: assertions, what tests do, and the values and
 * helpers that those rest on.
 */
export function essentials(file: TestFile): Map<Fact, Growth> {
  const inTests = file.tests.flatMap(({ facts }) => facts);
  const all = [...inTests, ...file.shared];
  const owned = new Map<string, Fact[]>();
  for (const fact of all) {
    for (const name of new Set([fact.owner ?? '', ...fact.assigns]))
      owned.get(name)?.push(fact) ?? owned.set(name, [fact]);
  }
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
    ? at.nodes[0]?.text === 'return'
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
