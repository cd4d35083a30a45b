import { equalsIn, isGroup, keyOf, type Node, SEPARATOR, type Statement, splitAt } from './tree.ts';

/** The optional parameters of a function, each as it is written, by name. */
export type Defaults = Map<string, Node[]>;

export function defaultsOf(definition: Node[]): Defaults {
  const parameters = splitAt(',', definition.find((node) => isGroup(node, '('))?.items ?? []);
  return new Map(parameters.filter((nodes) => equalsIn(nodes) > 0).map((nodes) => [nodes[0]?.text ?? '', nodes]));
}

/** The keys of code that does the same for old callers: with no optional parameter, or handing back its value otherwise. */
export function aliasesOf({ nodes, isValue }: Statement, defaults?: Defaults): string[] {
  const opening = nodes[0]?.text;
  const returns = opening === 'return' || opening === 'yield';
  if (!returns && !isValue && !defaults?.size) return [];
  const code = nodes.slice(Number(returns));
  const keys = [code, withDefaults(code, defaults ?? new Map())].map(keyOf);
  const returned = returns || isValue ? keys.map((key) => `return${SEPARATOR}${key}`) : [];
  // A `yield` in place of a plain step would make a test a generator, which never runs.
  return opening === 'yield' ? returned : [...keys, ...returned];
}

function withDefaults(nodes: Node[], defaults: Defaults, bracket = ''): Node[] {
  return nodes.flatMap((node, index) => {
    if (node.kind === 'group') return { ...node, items: withDefaults(node.items, defaults, node.text) };
    const [previous = ',', next = ','] = [nodes[index - 1]?.text, nodes[index + 1]?.text];
    const parameter = defaults.get(node.text);
    if (!parameter || previous === '.' || /^[:=]$/.test(next)) return node;
    const isShorthand = bracket === '{' && previous === ',' && next === ',';
    const key: Node[] = isShorthand ? [node, { ...node, kind: 'mark', text: ':' }] : [];
    return [...key, ...parameter.slice(equalsIn(parameter) + 1)];
  });
}
