import { posix } from 'node:path';
import type { Edit } from '../files.ts';
import { groupBy, similarity } from '../lists.ts';
import { linesOf } from '../messages.ts';
import { isHook, isTest, marksOf } from '../syntax/outline.ts';
import { headOf, is, namesIn, nodesOf, rewrite, type Syntax, tagged } from '../syntax/tree.ts';

/** The old name of each thing, by its new one. */
export type OldNames = Map<string, string>;

const ANY_NAME = /^(?:name|member)$/;
const VARIABLE = /^name$/;
const MEMBER = /^member$/;
const MOST_COMPARED = 40_000;

/** Each deleted file that lives on under another path, with that path. */
export function movesAmong(edits: Edit[]): Map<string, string> {
  const deleted = edits.filter(({ after }) => after === undefined);
  const created = edits.filter(({ before }) => before === undefined);
  const lines = new Map(created.map((edit) => [edit, linesOf(edit.after ?? '')]));
  const twins = groupBy(created, ({ after = '' }) => after);
  const moves = new Map<string, string>();
  for (const { path, before = '' } of deleted) {
    const old = linesOf(before);
    const candidates = twins.get(before) ?? (deleted.length * created.length > MOST_COMPARED ? [] : created);
    const scored = candidates.map((edit) => ({
      edit,
      score:
        (edit.after === before ? 1 : similarity(old, lines.get(edit) ?? [])) +
        similarity(path.split('/'), edit.path.split('/')) / 5,
    }));
    const [best] = scored
      .filter(({ edit, score }) => lines.has(edit) && score > 0.35)
      .sort((a, b) => b.score - a.score);
    if (best && lines.delete(best.edit)) moves.set(path, best.edit.path);
  }
  return moves;
}

/** The names of modules and packages that these moves change. */
export function movedModules(moves: Map<string, string>): OldNames {
  const partsOf = (path: string): string[] => path.slice(0, path.length - posix.extname(path).length).split('/');
  return new Map(
    [...moves].flatMap(([from, to]) => {
      const [old, now] = [partsOf(from), partsOf(to)];
      const pairs = old.length === now.length ? now.map((part, index) => [part, old[index] ?? ''] as const) : [];
      return pairs.filter(([part, was]) => !old.includes(part) && !now.includes(was));
    }),
  );
}

export function renamedMembers(old: Syntax[], now: Syntax[]): OldNames {
  return renamesBetween(old, now, membersOf, ANY_NAME);
}

/** A test or helper as it would be had its variables, and the fields of its own types, kept their names. */
export function withOldLocals(old: Syntax, now: Syntax): Syntax {
  const fieldsOf = (tree: Syntax): Syntax[] =>
    nodesOf(tree).flatMap(({ type, kids }) => (type === 'fields' ? kids : []));
  const withOldFields = withOldNames(now, renamesBetween([old], [now], fieldsOf, MEMBER), MEMBER);
  // An old name that is still read now means something outside.
  const read = new Set(namesIn(withOldFields));
  const renames = [...renamesBetween([old], [withOldFields], localsOf, VARIABLE)].filter(([, was]) => !read.has(was));
  return withOldNames(withOldFields, new Map(renames), VARIABLE);
}

/** A thing is renamed if one name is no longer defined, another is new, and their definitions are alike. */
function renamesBetween(
  old: Syntax[],
  now: Syntax[],
  definitionsIn: (tree: Syntax) => Syntax[],
  types: RegExp,
): OldNames {
  const mentionsIn = (tree: Syntax): string[] =>
    nodesOf(tree).flatMap(({ type, token }) => (types.test(type) ? token : []));
  const [before, after] = [old.flatMap(definitionsIn), now.flatMap(definitionsIn)];
  const namesOf = (definitions: Syntax[]): Set<string> =>
    new Set(
      definitions.flatMap((each) =>
        headOf(each)
          .filter((part) => is(part, 'binds'))
          .flatMap(mentionsIn),
      ),
    );
  const [had, has, known] = [namesOf(before), namesOf(after), new Set(old.flatMap(mentionsIn))];
  const changed = new Set([
    ...[...had].filter((name) => !has.has(name)),
    ...[...has].filter((name) => !known.has(name)),
  ]);
  const oldNames: OldNames = new Map();
  const taken = new Set<string>();
  // Whole definitions first, so that those which only open alike are not mistaken for each other.
  for (const partsOf of [nodesOf, headOf]) {
    const tokensOf = (definition: Syntax): string[] =>
      partsOf(definition).map(({ type, token }) => (types.test(type) ? token : `'${token}`));
    const shapeOf = (definition: Syntax): string =>
      tokensOf(definition)
        .map((token) => (changed.has(token) ? '\0' : token))
        .join();
    const gone = groupBy(before, shapeOf);
    for (const definition of after) {
      const names = tokensOf(definition).filter((token) => changed.has(token));
      if (names.every((name) => oldNames.has(name))) continue;
      const isConsistent = (was: string, index: number): boolean =>
        oldNames.has(names[index] ?? '') ? oldNames.get(names[index] ?? '') === was : !taken.has(was);
      const candidates = (gone.get(shapeOf(definition)) ?? []).map((each) =>
        tokensOf(each).filter((token) => changed.has(token)),
      );
      for (const [index, was] of (candidates.find((each) => each.every(isConsistent)) ?? []).entries()) {
        if (taken.has(was) || oldNames.has(names[index] ?? '') || !has.has(names[index] ?? '')) continue;
        oldNames.set(names[index] ?? '', was);
        taken.add(was);
      }
    }
  }
  return oldNames;
}

/** What a file defines outside its functions. A runner finds tests and hooks by their names, which are thus never just names. */
function membersOf(tree: Syntax): Syntax[] {
  const hasLocals = (node: Syntax): boolean =>
    node.type === 'lambda'
      ? false
      : isTest(node) || (is(node, 'function') && headOf(node).some(({ type }) => type === 'parameters'));
  return nodesOf(tree, hasLocals).filter(
    (node) =>
      is(node, 'function', 'declaration') &&
      !isTest(node) &&
      !isHook(node) &&
      !is(node, 'skip', 'skip.maybe', 'control', 'tamper'),
  );
}

/** The variables of a test or a helper. */
function localsOf(tree: Syntax): Syntax[] {
  // The parameters of a test or a fixture name the fixtures that it gets.
  const isInjected = isTest(tree) || marksOf(tree).some((mark) => is(mark, 'helper'));
  const kinds = isInjected ? /^(?:lambda|with_clause)$/ : /^(?:parameters|with_clause)$/;
  const isLocal = (node: Syntax): boolean =>
    is(node, 'declaration', 'loop') || (is(node, 'function') && !isTest(node) && !isHook(node));
  return nodesOf(tree).filter((node) => node !== tree && (isLocal(node) || kinds.test(node.type)));
}

/** The tree as it would be had nothing been renamed. Strings stay as they are, unless they name what is mocked. */
export function withOldNames(tree: Syntax, oldNames: OldNames, types = ANY_NAME): Syntax {
  if (oldNames.size === 0) return tree;
  const paths = new Set(
    tagged(tree, 'mock').flatMap((mock) => nodesOf(mock).find(({ type }) => type === 'string') ?? []),
  );
  return rewrite(tree, (node) => {
    if (!types.test(node.type) && !paths.has(node)) return undefined;
    const token = node.token.replace(/[\w$-]+/g, (word) => oldNames.get(word) ?? word);
    return token === node.token ? undefined : { ...node, token };
  });
}
