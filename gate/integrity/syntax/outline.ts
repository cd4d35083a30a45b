import {
  around,
  bodyOf,
  has,
  headOf,
  is,
  nodesOf,
  partOf,
  rewrite,
  type Syntax,
  type Tag,
  tagged,
  valueIn,
} from './tree.ts';

/** Where something stands in its file. */
export interface Place {
  /** From the outermost in. */
  suites: Syntax[];
  /** The loops, conditions and functions around it, each emptied of all but the way to it. */
  guards: Syntax[];
}

export interface Test extends Place {
  node: Syntax;
  title: string;
}

/** A statement outside the tests, without any tests that it holds. */
export interface Shared extends Place {
  node: Syntax;
}

export interface Outline {
  root: Syntax;
  tests: Test[];
  shared: Shared[];
}

export function outlineOf(tree: Syntax): Outline {
  const root = throughHelpers(tree);
  const outline: Outline = { root, tests: [], shared: [] };
  const enter = (node: Syntax, { suites, guards }: Place): void => {
    if (isTest(node)) outline.tests.push({ node, title: titleOf(node), suites, guards });
    else for (const each of bodyOf(node)?.kids ?? []) visit(each, { suites: [...suites, node], guards });
  };
  const visit = (statement: Syntax, place: Place): void => {
    const [node = statement] = statement.type === 'await' ? statement.kids.filter(isUnit) : [];
    if (!isUnit(node))
      outline.shared.push({ ...place, node: rewrite(node, (each) => (isUnit(each) ? [] : undefined)) });
    for (const unit of nodesOf(node, isUnit).filter(isUnit))
      enter(unit, unit === node ? place : { ...place, guards: [...place.guards, wayTo(unit, node)] });
  };
  for (const statement of root.kids) visit(statement, { suites: [], guards: [] });
  return outline;
}

export function isTest(node: Syntax): boolean {
  if (!is(node, 'test', 'function') || is(node, 'suite')) return false;
  return is(node, 'test') ? !node.kids.some((kid) => is(kid, 'helper')) : node.kids.some((kid) => is(kid, 'collects'));
}

/** A test or a suite. */
export function isUnit(node: Syntax): boolean {
  return is(node, 'suite') || isTest(node);
}

export function titleOf(node: Syntax): string {
  const title = partOf(node, 'title');
  return title?.token || (title?.source ?? '');
}

/** The decorators, attributes and options of a test, a suite or a function. */
export function marksOf(node: Syntax): Syntax[] {
  return nodesOf(node, (each) => each.type === 'block' || is(each, 'mark')).filter((each) => is(each, 'mark'));
}

/** Whether a statement outside the tests is in force for this test. */
export function surrounds({ suites }: Place, test: Place): boolean {
  return suites.every((suite, depth) => test.suites[depth] === suite);
}

/** What runs when the statement does, or with every test: not the functions that it only defines. */
export function runningIn(statement: Syntax): Syntax[] {
  const waits = (node: Syntax): boolean =>
    isUnit(node) || (!isHook(node) && (is(node, 'function') || (is(node, 'declaration') && definesLambda(node))));
  return nodesOf(statement, waits).filter((node) => !waits(node));
}

export function isHook(node: Syntax): boolean {
  return is(node, 'hook') || node.kids.some((kid) => is(kid, 'mark') && is(kid, 'hook'));
}

export function isFunction(node: Syntax): boolean {
  return is(node, 'function') || (is(node, 'declaration') && definesLambda(node));
}

/** The name that a function, class or variable is given. */
export function nameOf(node: Syntax): string | undefined {
  return is(node, 'function', 'declaration') ? givenBy(node)?.token || undefined : undefined;
}

/** A Go method's receiver comes before its name. */
export function givenBy(node: Syntax): Syntax | undefined {
  return node.kids.find((kid) => is(kid, 'binds')) ?? partOf(node, 'binds');
}

function definesLambda(node: Syntax): boolean {
  return valueIn(node)?.type === 'lambda';
}

function wayTo(unit: Syntax, node: Syntax): Syntax {
  const leadsThere = (each: Syntax): boolean => each.start <= unit.start && nodesOf(each, isUnit).includes(unit);
  if (node === unit) return around(node, 'test', [], 'assertion');
  const kids = node.type === 'block' ? node.kids.filter(leadsThere) : node.kids;
  return { ...node, kids: kids.map((kid) => wayTo(unit, kid)) };
}

/** Logging and skips may go, and a loop or a branch that does nothing else. */
export function isDispensable(node: Syntax): boolean {
  if (isTest(node) || has(node, 'assertion', 'step')) return false;
  if (is(node, 'noise', 'skip', 'skip.maybe')) return true;
  const inner = headOf(node).flatMap(({ type, kids }) => (type === 'block' ? kids : []));
  if (is(node, 'loop')) return inner.length > 0 && inner.every((each) => is(each, 'noise'));
  const isIdle = (each: Syntax): boolean => isDispensable(each) || is(each, 'leave');
  return is(node, 'branch') && has(node, 'skip', 'skip.maybe') && inner.every(isIdle);
}

/** A call to one of the file's own helpers asserts, skips or mocks if the helper does. */
function throughHelpers(root: Syntax): Syntax {
  const effects = new Map<string, Tag[]>();
  const helpers = nodesOf(root, isTest).filter((node) => isFunction(node) && !isTest(node));
  // An abstract method does what its overrides do.
  const isOverridden = (helper: Syntax): boolean =>
    /^raise NotImplementedError\b/.test(bodyOf(helper)?.kids[0]?.source ?? '') &&
    helpers.some((other) => other !== helper && nameOf(other) === nameOf(helper));
  for (const helper of helpers.filter((each) => !isOverridden(each))) {
    const tags: Tag[] = (['assertion', 'mock'] as const).filter((tag) => has(helper, tag));
    if (tagged(helper, 'skip', 'skip.maybe').length > 0) tags.push('skip.maybe');
    if (tags.includes('skip.maybe') && !bodyOf(helper)?.kids.every(isDispensable)) tags.push('step');
    if (tags.length > 0 && !headOf(helper).some(isHook)) effects.set(nameOf(helper) ?? '', tags);
  }
  const tag = (node: Syntax): Syntax | undefined => {
    const [callee] = node.type === 'call' && !isUnit(node) ? node.kids : [];
    const method = callee?.type === 'access' && /^(?:self|this)$/.test(callee.kids[0]?.source ?? '');
    const tags = effects.get((method ? callee.kids.at(-1) : callee)?.token || '\0');
    return tags && { ...rewrite(node, tag), tags: new Set([...node.tags, ...tags]) };
  };
  return effects.size > 0 ? rewrite(root, tag) : root;
}
