import { roleOf } from '../roles.ts';
import { type Hazard, hazardsOf } from './hazards.ts';
import type { Language } from './languages.ts';
import { type Outline, outlineOf } from './outline.ts';
import { parse } from './parse.ts';
import { childrenOf, deepKeyOf, descend, markedShape, type Statement, shortShape } from './tree.ts';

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
