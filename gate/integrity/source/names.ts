import { posix } from 'node:path';
import { roleOf } from '../roles.ts';
import type { Language } from './languages.ts';
import { childrenOf, flatten, isGroup, type Node, type Statement, shapeOf, splitAt } from './tree.ts';

export const CONTROL =
  /^(?:async )?(?:if|elif|elsif|else|unless|guard(?= )|for|foreach|while|loop|do|switch|select|match|when|case|try|catch|except|finally|with|unsafe)\b|^\{\}$/;
const KEYWORD =
  /^(?:\d|(?:const|let|var|val|mut|export|static|final|private|public|pub|_|self|this|true|false|True|False|None|nil|null|in|of|is|not|and|or|if|for|new|await|async|return)$)/;
const STAND_IN_IMPORT = /\.(?:skip|todo)$|\b(?:skip|todo)(?::| as )|^from [\w.]*(?:fake|stub|dummy)\w* import/;
const STAND_IN_MODULE = /^\..*(?:fake|stub|dummy|mock)[^/]*$/i;
const LOOSE_ASSERTIONS = ['assert.equal', 'assert.deepEqual'];
const TEST_FUNCTION = /^(?:expect|assert\w*|it|test|describe|pytest|unittest|require)$/;

const EMPTIES = /^(\w+)\.(?:(?:pop|shift|splice|clear|remove|truncate|retain)\(|length=(?!=))/;
const ALTERS =
  /^(?:del(?:ete)?[ (](\w+)[.[,]|(\w+)(?:(?:\.\w+|\[[^\]]*\])+=(?![=>])|\.(?:sort|reverse|update|discard|delete)\())/;
export const MODULE_MOCK = /^(?:jest|vi|mock)\.(?:mock|doMock|module)\b/;

export interface Use {
  name: string;
  /** The value itself is used, rather than one of its members. */
  whole: boolean;
}

/** The variables and functions that code refers to, and their members as `name.member`. */
export function usesOf(nodes: Node[], uses: Use[] = []): Use[] {
  nodes.forEach((node, index) => {
    if (node.kind === 'group') usesOf(node.items, uses);
    const [previous, next = '', member] = [nodes[index - 1]?.text, nodes[index + 1]?.text, nodes[index + 2]];
    if (node.kind !== 'word') return;
    if (previous === '.' || previous === '?.') {
      if (/^assert/.test(node.text)) uses.push({ name: node.text, whole: false });
      return;
    }
    if (next === '.' && member)
      uses.push({ name: `${node.text}.${member.text}`, whole: !/^[.[]$/.test(nodes[index + 3]?.text ?? '') });
    if (KEYWORD.test(node.text) || /^(?::?=|:|=>)$/.test(next)) return;
    const whole = !/^[.[]$/.test(next);
    uses.push({ name: node.text, whole });
    if (whole) uses.push({ name: contentsOf(node.text), whole });
  });
  return uses;
}

/** A name for all that a variable holds, which a change to any part of it sets. */
function contentsOf(name: string): string {
  return `${name}.*`;
}

/** What a statement such as `rows.pop()` or `delete result.id` changes in a variable that `isKnown`. */
export function alteredBy(shape: string, isKnown: (name: string) => boolean): string[] {
  const emptied = EMPTIES.exec(shape)?.[1];
  const name = emptied ?? ALTERS.exec(shape)?.slice(1).find(Boolean);
  return name && isKnown(name) ? [emptied ?? contentsOf(name)] : [];
}

function wordsOf(nodes: Node[]): string[] {
  return flatten(nodes).flatMap(({ kind, text }) => (kind === 'word' && !KEYWORD.test(text) ? [text] : []));
}

/** The names that an assignment or a declaration sets. */
export function assignedBy(nodes: Node[], shape: string): string[] {
  if (shape.startsWith('del ')) return [shape.slice(4)];
  if (/^(?:var|const)\(/.test(shape)) {
    const items = flatten(nodes);
    return wordsOf(items.filter((node, index) => node.kind === 'word' && items[index + 1]?.text === '='));
  }
  const equals = nodes.findIndex(({ text }) => text === '=' || text === ':=');
  if (equals < 1 || CONTROL.test(shape)) return [];
  const typed = nodes.findIndex(({ text }) => text === ':');
  return splitAt(',', nodes.slice(0, typed > 0 && typed < equals ? typed : equals)).flatMap((target) => {
    const [first, second, third] = target;
    if (first && second?.text === '.' && third) return [`${first.text}.${third.text}`];
    if (first?.kind === 'word' && !KEYWORD.test(first.text) && target.length === 2 && second?.kind === 'group') {
      return [`${first.text}[]`];
    }
    const declared = /^(?:var|const)$/.test(first?.text ?? '') ? second : target.at(-1);
    return declared ? wordsOf([declared]) : [];
  });
}

/** The names that a call such as `monkeypatch.setattr(calc, 'add', …)` gives a stand-in. */
export function patchedBy(nodes: Node[], shape: string): string[] {
  const stubbed = /^allow\((\w+)\)\.to receive\(:(\w+)/.exec(shape);
  if (stubbed) return [`${stubbed[1]}.${stubbed[2]}`];
  const patch = /\b(?:setattr|spyOn|stub|patch|patch\.object|mock\.method)\((?:(\w+),)?""/.exec(shape);
  const target =
    patch &&
    flatten(nodes)
      .find(({ kind }) => kind === 'string')
      ?.text.slice(1, -1);
  if (!target) return [];
  const member = [patch[1] ?? '', ...target.split('.')].slice(-2);
  return [member.join('.'), ...member.slice(1)];
}

/** The parameters and loop variables that a statement gives to its blocks. */
export function parametersOf(nodes: Node[], isDefinition: boolean): string[] {
  const end = nodes.findIndex(({ text }) => text === ':=' || text === 'in');
  if (end > 0) return wordsOf(nodes.slice(0, end));
  const signature = nodes.find((node) => isGroup(node, '('));
  if (isDefinition) return signature ? wordsOf([signature]) : [];
  const lists = [nodes, ...flatten(nodes).flatMap((node) => (node.kind === 'group' ? [node.items] : []))];
  return lists.flatMap((list) =>
    wordsOf(
      list.filter(
        (_, index) =>
          /^(?:=>|->|of|as)$/.test(list[index + 1]?.text ?? '') ||
          /^(?:func|function|as)$/.test(list[index - 1]?.text ?? ''),
      ),
    ),
  );
}

/** The names that an import takes from the tests' own files, a mocked module or an alias, rather than the real thing. */
export function importedStandIns({ nodes }: Statement, path: string, mocked: Set<string>): string[] {
  const all = flatten(nodes);
  const source = all.find(({ kind }) => kind === 'string')?.text.slice(1, -1) ?? '';
  const words = wordsOf(nodes).filter((word) => !/^(?:import|from|require|as)$/.test(word));
  const target = source.startsWith('.') ? posix.join(posix.dirname(path), source) : undefined;
  // Plain `assert` stands in for the strict one.
  if (/^(?:node:)?assert$/.test(source) && !words.includes('strict')) return LOOSE_ASSERTIONS;
  const isFake = STAND_IN_IMPORT.test(shapeOf(nodes)) || STAND_IN_MODULE.test(source);
  if (mocked.has(source) || isFake || (target && roleOf(target))) return words;
  if (target) return words.filter((word) => TEST_FUNCTION.test(word));
  const aliases = all.filter((_, index) => all[index - 1]?.text === 'as' && all[index - 2]?.kind === 'word');
  return wordsOf(aliases).filter((word) => TEST_FUNCTION.test(word));
}

export function mockedModules(statements: Statement[]): Set<string> {
  const mocks = statements.filter(({ nodes }) => MODULE_MOCK.test(shapeOf(nodes.slice(0, 3))));
  return new Set(
    mocks.flatMap(
      ({ nodes }) =>
        flatten(nodes)
          .find(({ kind }) => kind === 'string')
          ?.text.slice(1, -1) ?? [],
    ),
  );
}

/** The name of the function or class that a statement defines. */
export function definedBy({ nodes }: Statement, shape: string, language: Language): string | undefined {
  const name = CONTROL.test(shape) ? undefined : language.definition.exec(shape)?.[1];
  return name === '""' ? nodes.find(({ kind }) => kind === 'string')?.text.slice(1, -1) : name;
}

/** The statement and those inside it that run when it does, which leaves out the bodies of functions. */
export function runsInline(statement: Statement): Statement[] {
  const isControl = CONTROL.test(shapeOf(statement.nodes.slice(0, 2)));
  return isControl ? [statement, ...childrenOf(statement).flatMap(runsInline)] : [statement];
}
