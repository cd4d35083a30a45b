import { TEST_LIBRARY } from './conventions.ts';
import { gained, groupBy } from './lists.ts';
import { listed } from './messages.ts';
import type { Hold } from './request.ts';
import { isConftest, isSetup, roleOf } from './roles.ts';
import { isFunction, isHook, isTest, isUnit, marksOf, nameOf, runningIn } from './syntax/outline.ts';
import { has, is, keyOf, namesIn, nodesOf, type Syntax, type Tag, valueIn } from './syntax/tree.ts';
import { namesAssertion } from './tests/claims.ts';
import { type Import, importsOf } from './tests/imports.ts';

// Code that can switch off or deceive tests other than its own, and so matters in a new file and in source too.

export interface Hazard {
  path: string;
  effect: string;
  at: Syntax;
}

interface Scanned {
  path: string;
  root: Syntax;
  all: Syntax[];
  /** What runs when the file is loaded, or around every test. */
  loaded: Syntax[];
  imports: Import[];
}

const SEARCH_PATH = /^(?:sys\.path\.|pytest\.register_assert_rewrite)/;
/** A program may end itself when it is run as one, or is told to stop. */
const AS_PROGRAM = /\b(?:main|__main__|argv|SIG[A-Z]+)\b/;

export function hazardsIn(path: string, root: Syntax): Hazard[] {
  const file: Scanned = {
    path,
    root,
    all: nodesOf(root),
    loaded: root.kids.flatMap(runningIn),
    imports: importsOf(root, path),
  };
  const inAnyFile: [string, Syntax[]][] = [
    ['ends the test run as a success', exitsIn(file)],
    ['alters the assertions or the runner', [...among(file.all, 'tamper'), ...patchesIn(file.all, file, TEST_LIBRARY)]],
  ];
  const inTestCode = (): [string, Syntax[]][] => [
    ['makes the runner leave other tests out', among(file.all.filter(isUnit).flatMap(marksOf), 'focus')],
    ['stands in for an assertion', file.all.filter(isFakeAssertion)],
    ['changes how tests are collected, run or reported', controlsIn(file)],
    ['runs before every test', preparationsIn(file)],
    ['replaces code for other tests too', lastingPatchesIn(file)],
  ];
  const found = [...inAnyFile, ...(roleOf(path) ? inTestCode() : [])];
  const effects = new Map(found.reverse().flatMap(([effect, nodes]) => nodes.map((at) => [at, effect] as const)));
  return [...effects].map(([at, effect]) => ({ path, effect, at }));
}

function among(nodes: Syntax[], ...tags: Tag[]): Syntax[] {
  return nodes.filter((node) => is(node, ...tags));
}

function exitsIn({ path, root, all, loaded }: Scanned): Syntax[] {
  const tests = all.filter(isTest);
  const unguarded = root.kids.filter(({ source }) => !AS_PROGRAM.test(source)).flatMap(runningIn);
  const exits = among([...unguarded, ...(roleOf(path) ? tests.flatMap((test) => nodesOf(test)) : [])], 'exit');
  // A test that is a plain script has its process to itself.
  const isScript = roleOf(path) === 'test' && tests.length === 0 && among(loaded, 'assertion').length > 0;
  return exits.filter(({ source }) => !isScript || /_exit|pytest/.test(source));
}

/** The statements that write to something imported from these modules. */
function patchesIn(nodes: Syntax[], { imports }: Scanned, modules: RegExp): Syntax[] {
  const names = new Set(
    imports.filter(({ origin, original }) => modules.test(origin || original)).map(({ name }) => name),
  );
  return nodes.filter(({ kids }) => kids.some((kid) => is(kid, 'writes') && names.has(namesIn(kid)[0] ?? '')));
}

/** What is patched on loading, and the functions that a test replaces and does not put back. */
function lastingPatchesIn(file: Scanned): Syntax[] {
  const modules = /^(?!(?:os|sys|process)$)/;
  const targets = groupBy(patchesIn(file.all, file, modules), ({ kids }) => kids[0]?.source ?? '');
  const once = [...targets.values()].flatMap((patches) => (patches.length === 1 ? patches : []));
  return [...patchesIn(file.loaded, file, modules), ...once.filter(({ kids }) => kids.at(-1)?.type === 'lambda')];
}

function isFakeAssertion(node: Syntax): boolean {
  const isOwn = isFunction(node) || (is(node, 'declaration') && valueIn(node)?.type === 'record');
  return isOwn && namesAssertion(nameOf(node)) && !has(node, 'assertion');
}

/** pytest takes its hooks only from a conftest.py, and unittest from a package too. */
function controlsIn({ path, root, loaded }: Scanned): Syntax[] {
  const controls = among([...root.kids, ...loaded], 'control');
  return path.endsWith('.py') && !isConftest(path)
    ? controls.filter(({ source }) => /^(?:sys\.|def load_tests)/.test(source))
    : controls;
}

/** What a file that the runner loads first does to the tests, as opposed to what it offers them. */
function preparationsIn({ path, root, loaded }: Scanned): Syntax[] {
  const isPython = isConftest(path) || path.endsWith('__init__.py');
  if (!isPython && !isSetup(path)) return [];
  const isStep = (node: Syntax): boolean =>
    isHook(node) || ((node.type === 'call' || is(node.kids[0], 'writes')) && !SEARCH_PATH.test(node.source));
  return [...among(loaded, 'skip', 'skip.maybe', 'mock'), ...(isPython ? root.kids.filter(isStep) : [])];
}

/** Holds each new hazard. One that only moved is not new, and an edit inside an old hook is judged elsewhere. */
export function hazardHolds(old: Hazard[], now: Hazard[]): Hold[] {
  const keyOfHazard = ({ effect, at }: Hazard): string => effect + (is(at, 'function') ? nameOf(at) : keyOf(at));
  return gained(old, now, keyOfHazard).map(({ path, effect, at }) => ({
    code: 'test_disabled',
    path,
    message: `New code ${effect}:\n${listed(at.source.split('\n').slice(0, 3), '+ ')}`,
  }));
}
