import { ASSERTION_LIBRARY, LIBRARY } from '../conventions.ts';
import { nameOf } from '../syntax/outline.ts';
import { is, linksOf, nodesOf, type Syntax } from '../syntax/tree.ts';
import { importsOf } from './imports.ts';
import { withOldNames } from './renames.ts';

/**
 * Assertions are known by their names, and one may be reworded as another. So a new name that reads as an assertion, but
 * is the project's own, gets a name that means nothing.
 */
export function withoutImpostors(path: string, tree: Syntax, known: Set<string>): Syntax {
  const nodes = nodesOf(tree);
  const own = new Set([
    ...nodes.flatMap((node) => nameOf(node) ?? []),
    ...importsOf(tree, path).flatMap(({ name, origin, original }) =>
      [LIBRARY, ASSERTION_LIBRARY].some((library) => library.test(origin || original)) ? [] : name,
    ),
  ]);
  const asserting = nodes.flatMap((node) => (is(node, 'assertion') ? (linksOf(node)[0]?.token ?? []) : []));
  const impostors = asserting.filter((name) => own.has(name) && !known.has(name));
  return withOldNames(tree, new Map(impostors.map((name) => [name, `own_${name}`])), /^name$/);
}
