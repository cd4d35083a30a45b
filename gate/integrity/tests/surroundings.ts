import { posix } from 'node:path';
import { LIBRARY } from '../conventions.ts';
import { gained, groupBy, similarity } from '../lists.ts';
import { listed } from '../messages.ts';
import {
  givenBy,
  isDispensable,
  isFunction,
  isHook,
  marksOf,
  nameOf,
  type Shared,
  surrounds,
  titleOf,
} from '../syntax/outline.ts';
import {
  boundIn,
  has,
  is,
  keyOf,
  mentionsIn,
  namesIn,
  nodesOf,
  rewrite,
  type Syntax,
  wordsIn,
} from '../syntax/tree.ts';
import { objectionTo, type Stakes } from './additions.ts';
import { checksIn, mayBeAsStrong } from './checks.ts';
import { type Import, isSameImport } from './imports.ts';
import { withDefaults } from './parameters.ts';
import {
  codeFindings,
  despiteRewording,
  type Finding,
  type Located,
  namesOf,
  objectionFinding,
  oneLine,
  shown,
} from './survival.ts';
import type { TestFile } from './test-file.ts';

// A test is also what stands around it: its imports, helpers, constants and hooks.

const TEST_MODULE = /test|helper|util|support/i;

/** What the rest of the change did. */
export interface Elsewhere {
  moves: Map<string, string>;
  /** The names of the modules that it created. */
  newModules: Set<string>;
  /** The names whose definitions it moved from one file to another. */
  movedNames: Set<string>;
  /** The keys of the statements that other test code gained. */
  arrivals: Set<string>;
}

export interface Surroundings {
  findings: Finding[];
  /** Something changed besides what only new tests use. */
  isReworked: boolean;
}

/** Compares what surrounds the tests of `old` with what surrounds their heirs in `now`. */
export function compareSurroundings(
  old: TestFile,
  now: TestFile,
  pairs: [Located, Located][],
  elsewhere: Elsewhere,
): Surroundings {
  const isWhole = pairs.length === old.tests.length;
  const reach = (statement: Shared, side: 0 | 1) => pairs.filter((pair) => surrounds(statement, pair[side]));
  // A suite without tests, such as a base class or a module of helpers, may serve any test.
  const serving = new Set(old.shared.filter((each) => !old.tests.some((test) => surrounds(each, test))).map(placeOf));
  const inForce = (file: TestFile, side: 0 | 1): Shared[] =>
    file.shared.filter(
      (each) =>
        old.tests.length === 0 || reach(each, side).length > 0 || (pairs.length > 0 && serving.has(placeOf(each))),
    );
  const used = usedBy(
    pairs.map(([test]) => test.node),
    inForce(old, 0),
  );
  const needed = inForce(old, 0).filter(
    ({ node }) => isWhole || old.path === now.path || isHook(node) || used.has(nameOf(node) ?? ''),
  );
  const free = new Set(inForce(now, 1));
  const mentions = groupBy(mentionsIn(now.root), (word) => word);
  const stakes: Stakes = {
    isRead: (name) => (isWhole ? old.words : used).has(name),
    variables: new Set(
      old.shared.flatMap(({ node }) => (is(node, 'declaration') && !isFunction(node) ? boundIn(node) : [])),
    ),
    isWanted: (name) => !old.words.has(name) && ((mentions.get(name)?.length ?? 0) > 1 || old.tests.length === 0),
    isMentioned: (word) => wordsIn(old.root).includes(word),
    isChecked: false,
  };
  const covers = (heir: Shared, statement: Shared): boolean =>
    old.tests.length > 0 && serving.has(placeOf(statement))
      ? heir.suites.length === 0 || placeOf(heir) === placeOf(statement)
      : reach(statement, 0).every(([, test]) => surrounds(heir, test));
  const usersOf = (name: string | undefined, among: [Located, Located][]): Partial<Finding> => {
    const users = among.flatMap(([test]) => (!name || usedBy([test.node], needed).has(name) ? test : []));
    return isWhole && users.length > 0 ? { tests: namesOf(users) } : {};
  };
  const restingOn = (statement: Shared): Partial<Finding> => {
    const shared = isHook(statement.node) ? undefined : nameOf(statement.node);
    return { ...usersOf(shared, reach(statement, 0)), shared };
  };
  const twins = groupBy(free, ({ node }) => keyOf(node));
  const changed = needed.filter((statement) => {
    const twin = twins.get(keyOf(statement.node))?.find((each) => free.has(each) && covers(each, statement));
    return !(twin && free.delete(twin));
  });
  const findings = changed.flatMap((statement): Finding[] => {
    const { node } = statement;
    const heir = likeliest(
      node,
      [...free].filter((each) => covers(each, statement)),
    );
    if (heir) free.delete(heir);
    const subject = nameOf(node) ?? 'the code around the tests';
    const judge = (before: Syntax, after: Syntax): Finding[] =>
      codeFindings(subject, withoutAccess(before), withoutAccess(after), stakes);
    const definitions = (): [Syntax[], Syntax[]] => [
      old.shared.map((each) => each.node).filter((each) => each !== node),
      now.shared.map((each) => each.node).filter((each) => each !== heir?.node),
    ];
    const callsTest = node.type === 'call' && old.tests.some(({ title }) => node.source === `${title}()`);
    if ((isDispensable(node) || callsTest) && !heir) return [];
    // Other files may call the helpers of a file without tests.
    if (heir && old.tests.length > 0 && judge(node, withDefaults(node, heir.node, old.root)).length === 0) return [];
    if (heir) {
      const found = despiteRewording(judge, [node, heir.node], [old, now], definitions);
      const mayBeLifted = found.length > 0 && mayBeAsStrong(checksIn(node), checksIn(heir.node));
      return mayBeLifted ? found.map((finding) => ({ ...finding, ...restingOn(statement) })) : found;
    }
    const isUnused =
      nameOf(node) !== undefined &&
      !now.words.has(nameOf(node) ?? '') &&
      !isHook(node) &&
      !isCalledUnnamed(statement, now) &&
      !marksOf(node).some((mark) => is(mark, 'helper') && old.tests.length === 0);
    if (isUnused || (nameOf(node) && elsewhere.arrivals.has(keyOf(node)) && !isHook(node))) return [];
    return [{ code: 'assertion_changed', message: `Code that tests rest on was removed:\n${shown([{ old: node }])}` }];
  });
  const added = [...free].map(({ node }) => node).filter((node) => !declaresLikeOld(node, old));
  const imports = gained(old.imports, now.imports, ({ name, original, origin }) => [name, original, origin].join());
  return {
    findings: [
      ...findings,
      ...added
        .flatMap((node) => objectionTo(node, stakesFor(node, old, stakes)) ?? [])
        .map((each) => objectionFinding('this file', each)),
      ...imports.flatMap((each) =>
        importFindings(each, old, stakes, elsewhere).map((finding) =>
          mayStandIn(each, elsewhere) ? finding : { ...finding, ...usersOf(each.name, pairs) },
        ),
      ),
    ],
    isReworked:
      changed.length > 0 ||
      added.some((node) => isHook(node) || !is(node, 'function', 'declaration') || stakes.isRead(nameOf(node) ?? '')),
  };
}

function placeOf({ suites }: Shared): string {
  return suites.map(titleOf).join('\0');
}

/** No test need name what an annotation offers, what may override a base class, or a Go method whose type is still there. */
function isCalledUnnamed({ node, suites }: Shared, { words }: TestFile): boolean {
  if (givenBy(node)?.type === 'member' && node.source.startsWith('func'))
    return words.has(/^func \([^)]*?(\w+)(?:\[.*?\])?\)/.exec(node.source)?.[1] ?? '');
  const suite = suites.at(-1);
  if (!suite || !is(suite, 'function') || /^(?:private |_|def _)/.test(node.source)) return false;
  const inherits = marksOf(suite).some(({ source }) => /^(?:[(<:]|extends )(?!\s*[\w.\\]*\bTestCase\)?$)/.test(source));
  return inherits || marksOf(node).some((mark) => /^@[A-Z]/.test(mark.source));
}

/** Drops `private` and `static` from a helper. A hook keeps them, since they decide whether the runner calls it. */
function withoutAccess(node: Syntax): Syntax {
  const isAccess = (each: Syntax): boolean => is(each, 'mark') && /^(?:private|static)$/.test(each.source);
  return isHook(node) ? node : rewrite(node, (each) => (isAccess(each) ? [] : undefined));
}

/** A plain definition cannot reach the parameters and locals that share its name. */
function stakesFor(node: Syntax, old: TestFile, stakes: Stakes): Stakes {
  if (marksOf(node).some((mark) => is(mark, 'helper'))) return stakes;
  // A Go method's name is its receiver's alone.
  if (!isHook(node) && givenBy(node)?.type === 'member') return { ...stakes, isRead: () => false };
  const isFree = (name: string): boolean =>
    old.shared.some((each) => nameOf(each.node) === name) ||
    old.tests.some(({ title }) => title === name) ||
    [...old.tests, ...old.shared].some((each) => usesFreely(each.node, name));
  return { ...stakes, isRead: (name) => stakes.isRead(name) && isFree(name) };
}

function usesFreely(node: Syntax, name: string): boolean {
  const isOwn = ['self', 'this', 'cls'].some((owner) => node.source.includes(`${owner}.${name}`));
  return isOwn || (namesIn(node).includes(name) && !boundIn(node).includes(name));
}

/** Whether this only declares further tests, by a macro or a wrapper that the old ones are declared by. */
function declaresLikeOld(node: Syntax, { shared, tests }: TestFile): boolean {
  const isAlike = (each: Syntax): boolean => each.type === node.type && each.kids[0]?.source === node.kids[0]?.source;
  if (node.type === 'macro_invocation')
    return !/\b(?:fn|const|static|use|struct)\b/.test(node.source) && shared.some((each) => isAlike(each.node));
  const [, ...within] = nodesOf(node);
  const isInert = within.every((each) => each.type !== 'call' && (each.type !== 'block' || each.kids.length === 0));
  return node.type === 'call' && isInert && !has(node, 'writes') && tests.some(({ guards }) => guards.some(isAlike));
}

/** Anything from test code, from a new module or under another name. */
function mayStandIn({ name, original, origin }: Import, { newModules }: Elsewhere): boolean {
  return TEST_MODULE.test(origin) || origin.split('/').some((part) => newModules.has(part)) || original !== name;
}

function importFindings(added: Import, old: TestFile, { isRead }: Stakes, elsewhere: Elsewhere): Finding[] {
  const { name, origin, at } = added;
  const isNew = (module: string): boolean => elsewhere.newModules.has(module);
  const rivals = old.imports.filter((each) => each.name === name);
  const isKnown = rivals.some((each) => isSameImport(each, added, elsewhere.moves, isNew));
  const isDefined = old.shared.some(({ node }) => nameOf(node) === name);
  const isGlobal =
    rivals.length === 0 &&
    !isDefined &&
    (LIBRARY.test(origin || name) || !TEST_MODULE.test(origin)) &&
    !origin.split('/').some(isNew) &&
    !isNew(added.original) &&
    (added.original === name || !added.original);
  const replaces =
    name === '' || name === '*'
      ? isNew(posix.basename(origin))
      : isRead(name) &&
        !isGlobal &&
        !elsewhere.movedNames.has(name) &&
        [...old.tests, ...old.shared].some(({ node }) => usesFreely(node, name));
  if (isKnown || !replaces) return [];
  const lines = [...rivals.map((each) => `- ${oneLine(each.at)}`), `+ ${oneLine(at)}`];
  return [
    {
      code: 'assertion_changed',
      message: `Existing tests now get ${name.replace('*', '') || 'code'} from elsewhere:\n${listed(lines)}`,
    },
  ];
}

/** The names that these tests mention, themselves or through the statements around them. */
function usedBy(tests: Syntax[], shared: Shared[]): Set<string> {
  const definitions = groupBy(shared, ({ node }) => nameOf(node) ?? []);
  const used = new Set([...tests, ...shared.map(({ node }) => node).filter(isHook)].flatMap(mentionsIn));
  for (const name of used)
    for (const { node } of definitions.get(name) ?? []) for (const each of mentionsIn(node)) used.add(each);
  return used;
}

/** The definition of the same name, or else the statement most like it. */
function likeliest(node: Syntax, candidates: Shared[]): Shared | undefined {
  const words = wordsIn(node);
  const ranked = candidates
    .filter((each) => nameOf(each.node) === nameOf(node) && (nameOf(node) || wordsIn(each.node)[0] === words[0]))
    .map((each) => ({ each, score: similarity(words, wordsIn(each.node)) }));
  return ranked.sort((a, b) => b.score - a.score)[0]?.each;
}
