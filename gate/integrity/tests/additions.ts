import { isFunction, isHook, isUnit, nameOf, runningIn } from '../syntax/outline.ts';
import {
  bodyOf,
  boundIn,
  has,
  headOf,
  is,
  mentionsIn,
  namesIn,
  nodesOf,
  type Syntax,
  tagged,
  wordsIn,
} from '../syntax/tree.ts';
import { labelOf } from './fit.ts';

// An addition is harmless if the old checks that follow it still run, on what they ran on before.

export interface Objection {
  code: 'test_disabled' | 'assertion_changed';
  effect: string;
  at: Syntax;
}

/** What an addition could disturb. */
export interface Stakes {
  /** Whether old code reads this name after the addition has run. */
  isRead(name: string): boolean;
  /** The old code's own variables, as opposed to what it imports. */
  variables: Set<string>;
  /** Whether new code reads this name. */
  isWanted(name: string): boolean;
  /** Whether old code has this word anywhere, even in a string. */
  isMentioned(word: string): boolean;
  /** A new assertion follows, which may need a step of its own. */
  isChecked: boolean;
}

/** Of output or sleep, or a spy that lets each call through. */
const QUIET_MOCK = /\b(?:console|sleep|stdout|stderr|log(?:ger|ging)?)\b|^(?:vi|jest)\.spyOn\([^()]*\)$/;
const DISTURBS = 'may change what existing assertions see';
const ROUTING = /\.(?:get|post|put|patch|delete|head|options|all|use|route|Handle(?:Func)?)$/i;

/** Judges what was added to a test, or with `outside`, to code that tests run or call. */
export function objectionsWithin([before, now]: [Syntax, Syntax], added: Syntax[], outside?: Stakes): Objection[] {
  if (added.length === 0) return [];
  const isAdded = new Set(added);
  const order = nodesOf(now, (node) => isAdded.has(node));
  const old = order.filter((node) => !isAdded.has(node));
  const variables = new Set([
    ...old.filter((node) => is(node, 'binds')).flatMap(namesIn),
    ...(outside?.variables ?? []),
  ]);
  // The new rows of a table are not among the additions, but what they alone name is no concern of the old code.
  const known = new Set(mentionsIn(before));
  const inNewRows = new Set(
    tagged(now, 'table')
      .flatMap(namesIn)
      .filter((name) => !known.has(name)),
  );
  const holds = (outer: Syntax, node: Syntax): boolean => nodesOf(outer).includes(node);
  const loops = old.filter((node) => is(node, 'loop'));
  const seals = old.filter(
    (node) => is(node, 'sealed') || node.kids.some((kid) => is(kid, 'mark') && is(kid, 'sealed')),
  );
  const cleanups = old.filter(isCleanup);
  const tidying = new Set(cleanups.flatMap((each) => (has(each, 'assertion') ? [] : nodesOf(each))));
  return added.flatMap((node): Objection | [] => {
    const throws = seals.length > 0 && tagged(node, 'failure').some(({ type }) => type !== 'failure');
    if (throws || (seals.some((seal) => holds(seal, node)) && !is(node, 'noise')))
      return { code: 'assertion_changed', effect: 'could supply the error that is expected', at: node };
    // In a loop, all of its body follows. A function or a hook is there from the start.
    const from = is(node, 'function', 'hook') ? now : (loops.find((loop) => holds(loop, node)) ?? node);
    const following = order.slice(order.indexOf(from));
    const later = following.filter((each) => !isAdded.has(each));
    const others = added.filter((each) => each !== node);
    const stakes: Stakes = {
      isRead: (name) =>
        (!inNewRows.has(name) && readsFirst(later, name)) ||
        (!boundIn(now).includes(name) && outside?.isRead(name) === true),
      variables,
      isMentioned: (word) => wordsIn(before).includes(word) || outside?.isMentioned(word) === true,
      isWanted: (name) =>
        inNewRows.has(name) || others.some((each) => namesIn(each).includes(name)) || outside?.isWanted(name) === true,
      isChecked: following.some((each) => isAdded.has(each) && has(each, 'assertion')),
    };
    const label = labelOf(node);
    if (label !== undefined)
      return outside && isNewPath(label, stakes) ? [] : { code: 'assertion_changed', effect: DISTURBS, at: node };
    if (cleanups.some((each) => holds(each, node))) return stopIn(node, false) ?? [];
    const isLast = later.every((each) => tidying.has(each)) && !outside && !isCleanup(node);
    return (isLast ? stopIn(node, true) : objectionTo(node, stakes)) ?? [];
  });
}

export function objectionTo(node: Syntax, stakes: Stakes): Objection | undefined {
  const stop = stopIn(node, false);
  if (stop || is(node, 'row')) return stop;
  const effect = isCleanup(node) && !has(node, 'writes', 'mock') ? undefined : effectOf(node, stakes);
  return effect ? { code: 'assertion_changed', effect, at: node } : undefined;
}

function isCleanup(node: Syntax): boolean {
  return is(node, 'cleanup') || node.kids.some((kid) => is(kid, 'mark') && is(kid, 'cleanup'));
}

function stopIn(node: Syntax, isLast: boolean): Objection | undefined {
  const skips = runningIn(node).some(
    (each) => is(each, 'skip', 'skip.maybe') && each.type !== 'pair' && !is(each, 'mark'),
  );
  if (skips) return { code: 'test_disabled', effect: 'can skip existing checks', at: node };
  const leaves = leavesIn(node).some((each) => !isLast || each.type === 'yield');
  return leaves ? { code: 'test_disabled', effect: 'can leave existing checks out', at: node } : undefined;
}

/** The statements that end the test early without failing it. */
function leavesIn(node: Syntax): Syntax[] {
  if (node.type === 'lambda' || is(node, 'function') || isUnit(node)) return [];
  if (is(node, 'leave')) return is(node, 'failure') || is(node.kids[0], 'failure') ? [] : [node];
  const failure = node.type === 'block' ? node.kids.findIndex((kid) => is(kid, 'failure')) : -1;
  const found = (failure < 0 ? node.kids : node.kids.slice(0, failure)).flatMap(leavesIn);
  return is(node, 'loop') ? found.filter(({ type }) => !/^(?:break|continue)/.test(type)) : found;
}

function effectOf(node: Syntax, stakes: Stakes): string | undefined {
  const isDefinition = isFunction(node) && !isHook(node) && !isUnit(node);
  const running = isUnit(node) ? [] : runningIn(node);
  const isScoped = (each: Syntax): boolean => each.type === 'parameters' && each !== node;
  const parameters = running.filter(isScoped).flatMap(namesIn);
  const given = isDefinition ? [nameOf(node) ?? ''] : running.filter((each) => is(each, 'binds')).flatMap(namesIn);
  const rebound = given.find((name) => name !== '_' && !parameters.includes(name) && stakes.isRead(name));
  if (rebound) return `gives ${rebound} another meaning`;
  const written = running.filter((each) => is(each, 'writes')).find((target) => isShared(target, given, stakes));
  if (written) return `changes ${written.source}`;
  if (running.some((each) => is(each, 'mock') && !QUIET_MOCK.test(each.source))) return 'replaces code with a mock';
  return isDefinition || isUnit(node) || !stepsIn(node, stakes).some((step) => disturbs(step, given, stakes))
    ? undefined
    : DISTURBS;
}

function isShared(target: Syntax, own: string[], { isRead }: Stakes): boolean {
  const [root = '', member = ''] = wordsIn(target).filter((word) => word !== 'module');
  return /^(?:self|this|cls|exports)$/.test(root) ? isRead(member) : !own.includes(root) && isRead(root);
}

/** The statements that are there for their effect: those that neither check nor give a value that is wanted. */
function stepsIn(node: Syntax, stakes: Stakes): Syntax[] {
  if (
    is(node, 'assertion', 'noise', 'leave', 'mock') ||
    (is(node, 'sealed') && node.type !== 'block') ||
    isCleanup(node) ||
    isUnit(node) ||
    addsRoute(node, stakes)
  )
    return [];
  if (isFunction(node) && !isHook(node)) return [];
  if (node.type === 'block') return node.kids.flatMap((kid) => stepsIn(kid, stakes));
  const names = [
    ...boundIn(node),
    ...tagged(node, 'writes').flatMap((target) =>
      /^(?:self|this|cls|exports|module)\./.test(target.source) ? wordsIn(target).slice(-1) : [],
    ),
  ];
  const isCompound = is(node, 'branch', 'loop', 'hook', 'function') || /_(?:statement|clause)$/.test(node.type);
  if (!isCompound && names.some(stakes.isWanted)) return [];
  if (isCompound && bodyOf(node)) {
    const inner = {
      ...stakes,
      isChecked: stakes.isChecked || has(node, 'assertion'),
      isWanted: (name: string) => stakes.isWanted(name) || namesIn(node).filter((each) => each === name).length > 1,
    };
    return headOf(node).flatMap((part) => (part.type === 'block' ? stepsIn(part, inner) : []));
  }
  const isInert = (is(node, 'declaration') || names.length > 0) && !nodesOf(node).some(({ type }) => type === 'call');
  return isInert || has(node, 'assertion') ? [] : [node];
}

function addsRoute({ type, kids: [callee, given] }: Syntax, stakes: Stakes): boolean {
  const [path, handler] = type === 'call' && ROUTING.test(callee?.source ?? '') ? (given?.kids ?? []) : [];
  return path?.type === 'string' && handler !== undefined && isNewPath(path.token, stakes);
}

/** Whether no old request can have this path, since it begins with a word that they lack. */
function isNewPath(path: string, { isMentioned }: Stakes): boolean {
  const word = /^\/(\w+)(?:[/-]|$)/.exec(path)?.[1];
  return word !== undefined && !isMentioned(word);
}

function disturbs(step: Syntax, own: string[], { isRead, isWanted, variables, isChecked }: Stakes): boolean {
  const names = namesIn(step);
  if (names.some((name) => variables.has(name) && isRead(name) && !/^(?:t|self|cls)$/.test(name))) return true;
  return !isChecked && !names.some((name) => own.includes(name) && isWanted(name));
}

/** Whether this code, in the order of the source, uses a name before it gives that name a value itself. */
function readsFirst(nodes: Syntax[], name: string): boolean {
  const first = nodes.findIndex(({ type, token }) => (type === 'name' || type === 'member') && token === name);
  const mention = nodes[first];
  if (!mention) return false;
  const declaration = nodes.slice(0, first).findLast((node) => is(node, 'declaration'));
  const isGiven = declaration && tagged(declaration, 'binds').some((target) => nodesOf(target).includes(mention));
  return !isGiven || namesIn(declaration).filter((each) => each === name).length > 1;
}
