import type { Language } from './languages.ts';
import {
  childrenOf,
  equalsIn,
  firstString,
  flatten,
  isGroup,
  type Node,
  type Statement,
  shapeOf,
  splitAt,
} from './tree.ts';

export const CONTROL =
  /^(?:async )?(?:if|elif|elsif|else|unless|guard(?= )|for|foreach|while|loop|do|switch|select|match|when|case|try|catch|except|finally|with|unsafe)\b|^\{\}$/;
const KEYWORD =
  /^(?:\d|(?:const|let|var|val|mut|export|static|final|private|public|pub|_|self|this|true|false|True|False|None|nil|null|in|of|is|not|and|or|if|for|new|await|async|return)$)/;

const EMPTIES = /^(\w+)\.(?:(?:pop|shift|splice|clear|remove|truncate|retain)\(|length=(?!=))/;
const ALTERS =
  /^(?:del(?:ete)?[ (](\w+)[.[,]|(\w+)(?:(?:\.\w+|\[[^\]]*\])+=(?![=>])|\.(?:sort|reverse|update|discard|delete)\())/;

export interface Use {
  name: string;
  /** The value itself is used, rather than one of its members. */
  whole: boolean;
}

/** The variables and functions that code refers to, their members as `name.member`, and methods as `.name()`. */
export function usesOf(nodes: Node[], uses: Use[] = []): Use[] {
  nodes.forEach((node, index) => {
    if (node.kind === 'group') usesOf(node.items, uses);
    const [previous, next = '', member] = [nodes[index - 1]?.text, nodes[index + 1]?.text, nodes[index + 2]];
    if (node.kind !== 'word') return;
    if (previous === '.' || previous === '?.') {
      if (/^assert/.test(node.text)) uses.push({ name: node.text, whole: false });
      if (next === '(') uses.push({ name: `.${node.text}()`, whole: false });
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

export function wordsOf(nodes: Node[]): string[] {
  return flatten(nodes).flatMap(({ kind, text }) => (kind === 'word' && !KEYWORD.test(text) ? [text] : []));
}

/** The names that an assignment or a declaration sets. */
export function assignedBy(nodes: Node[], shape: string): string[] {
  if (shape.startsWith('del ')) return [shape.slice(4)];
  if (/^(?:var|const)\(/.test(shape)) {
    const items = flatten(nodes);
    return wordsOf(items.filter((node, index) => node.kind === 'word' && items[index + 1]?.text === '='));
  }
  const equals = equalsIn(nodes);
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

/** The parameters and loop variables that a statement gives to its blocks. */
export function parametersOf(nodes: Node[], isDefinition: boolean): string[] {
  const end = nodes.findIndex(({ text }) => text === ':=' || text === 'in');
  if (end > 0) return wordsOf(nodes.slice(0, end));
  const signature = nodes.find((node) => isGroup(node, '('));
  if (isDefinition && signature) return wordsOf([signature]);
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

/** The name of the function or class that a statement defines. */
export function definedBy({ nodes }: Statement, shape: string, language: Language): string | undefined {
  const name = CONTROL.test(shape) ? undefined : language.definition.exec(shape)?.[1];
  return name === '""' ? firstString(nodes) : name;
}

/** The statement and those inside it that run when it does, which leaves out the bodies of functions. */
export function runsInline(statement: Statement): Statement[] {
  const isControl = CONTROL.test(shapeOf(statement.nodes.slice(0, 2)));
  return isControl ? [statement, ...childrenOf(statement).flatMap(runsInline)] : [statement];
}
