import type { Language } from './languages.ts';
import { definedBy } from './names.ts';
import {
  blocksOf,
  isGroup,
  markedShape,
  type Node,
  type Statement,
  shapeOf,
  shortShape,
  splitAt,
  statementOf,
} from './tree.ts';

/** The opening of a test or of a suite of them. */
export interface Header {
  kind: 'test' | 'suite';
  name: string;
  /** Whatever in it could keep the test from running or from failing. */
  switches: { key: string; at: Statement }[];
  /** Tables and arguments that give it its cases. */
  cases: Statement[];
  /** It makes the runner leave all other tests out. */
  focused: boolean;
}

export function headerOf(statement: Statement, language: Language): Header | undefined {
  return calledHeader(statement, language) ?? declaredHeader(statement, language);
}

function declaredHeader(statement: Statement, language: Language): Header | undefined {
  if (!language.test) return undefined;
  const [shape, marked] = [shortShape(statement), markedShape(statement)];
  const suite = language.suite?.exec(shape)?.[1];
  const name = suite ?? (language.test.test(marked) ? definedBy(statement, shape, language) : undefined);
  if (name === undefined) return undefined;
  const switches = markSwitches(statement, language);
  if (language.inert?.test(marked)) switches.push({ key: `inert ${suite ? 'suite' : 'test'}`, at: statement });
  const cases = statement.marks.filter((mark) => language.caseMark?.test(shortShape(mark)));
  return { kind: suite ? 'suite' : 'test', name, switches, cases, focused: false };
}

export function markSwitches({ marks }: Statement, language: Language): Header['switches'] {
  return marks
    .filter((mark) => !language.harmlessMark?.test(shortShape(mark)))
    .map((mark) => ({ key: shortShape(mark), at: mark }));
}

function calledHeader(statement: Statement, { calls }: Language): Header | undefined {
  const nodes = statement.nodes.slice(Number(/^(?:await|return|void)$/.test(statement.nodes[0]?.text ?? '')));
  if (!calls || nodes.length > 12 || nodes.some(({ text }) => text === '=')) return undefined;
  const callee = shapeOf(nodes.filter((node) => node.kind !== 'block' && !isGroup(node, '(')));
  const kind = calls.suite.test(callee) ? 'suite' : calls.test.test(callee) && 'test';
  if (!kind) return undefined;
  const call = nodes.findLast((node) => isGroup(node, '('));
  const [title = nodes.slice(Number(nodes.length > 2)).slice(0, 1), ...rest] =
    call?.kind === 'group' ? splitAt(',', call.items) : [];
  const hasBody = blocksOf(nodes).length > 0;
  if (!hasBody && (!call || (title[0]?.kind !== 'string' && rest[0]?.[0]?.kind !== 'word'))) return undefined;
  const options = [title, ...rest]
    .filter(([first, second]) => isGroup(first, '{') || second?.text === ':')
    .map(shapeOf)
    .join();
  const tables = nodes
    .slice(1, call && nodes.indexOf(call))
    .filter(({ kind }) => kind === 'group' || kind === 'string');
  const keys = [
    ...(calls.disabled.test(callee.replace(/^\w+\.(?=test|it)/, '')) ? [callee.replace(/^(?:it|test)\b/, '')] : []),
    ...(options.match(/\b(?:skip|todo|fails|retry|retries|ignore|expectFailure)\b(?!:false)[^,}]*/g) ?? []),
    ...rest
      .filter((argument, index) => hasBody && mayDisable(argument, index === rest.length - 1))
      .map(([first]) => `${first?.text} argument`),
    // Catch2 hides or excuses a test by its tags.
    ...rest.flatMap(([tags]) => (hasBody && /^"(?:\[[^\]]*\])*\[[.!]/.test(tags?.text ?? '') ? 'hidden' : [])),
    ...tables.map((table) => shapeOf([table])).filter((table) => table === '([])' || /If\b/.test(callee)),
  ];
  return {
    kind,
    name: title[0]?.kind === 'string' ? title[0].text.slice(1, -1) : shapeOf(title),
    switches: keys.map((key) => ({ key, at: statement })),
    cases: [
      ...(/\.(?:each|for)\b/.test(callee)
        ? tables.map((table) => (table.kind === 'group' ? table.items : [table]))
        : []),
      ...(hasBody ? [] : rest),
    ].map((part) => statementOf(part)),
    focused: calls.focused.test(callee) || /\bonly:(?!false)/.test(options),
  };
}

/** Options that we cannot see, a call around the test's body, or a generator, whose body never runs. */
function mayDisable(argument: Node[], isLast: boolean): boolean {
  if (blocksOf(argument).length === 0)
    return !isLast && (argument[0]?.kind === 'word' || shapeOf(argument).includes('...'));
  return argument.at(-1)?.text === '(' || argument.some(({ text }) => text === '*');
}
