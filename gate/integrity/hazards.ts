import { TEST_LIBRARY } from './conventions.ts';
import { gained } from './lists.ts';
import { listed } from './messages.ts';
import type { Hold } from './request.ts';
import { isConftest, isSetup, roleOf } from './roles.ts';
import { isHook, isTest, isUnit, nameOf, runningIn } from './syntax/outline.ts';
import { is, keyOf, namesIn, nodesOf, type Syntax, type Tag } from './syntax/tree.ts';
import { importsOf } from './tests/imports.ts';

// Code that can switch off or deceive tests other than its own, and so matters in a new file and in source too.

export interface Hazard {
  path: string;
  effect: string;
  at: Syntax;
}

/** A program may end itself when it is run as one, or is told to stop. */
const AS_PROGRAM = /\b(?:main|__main__|argv|SIG[A-Z]+)\b|^#!/;

export function hazardsIn(path: string, root: Syntax): Hazard[] {
  const role = roleOf(path);
  const all = nodesOf(root);
  const loaded = root.kids.flatMap(runningIn);
  const among = (nodes: Syntax[], ...tags: Tag[]): Syntax[] => nodes.filter((node) => is(node, ...tags));
  const imports = importsOf(root, path);
  const patchesOf = (nodes: Syntax[], isTarget: (origin: string) => boolean): Syntax[] => {
    const names = new Set(imports.filter((each) => isTarget(each.origin || each.original)).map(({ name }) => name));
    const isPatch = (target: Syntax): boolean => is(target, 'writes') && names.has(namesIn(target)[0] ?? '');
    return nodes.filter(({ kids }) => kids.some(isPatch));
  };
  const isScript = role === 'test' && !all.some(isTest) && among(loaded, 'assertion').length > 0;
  const unguarded = root.kids.filter(({ source }) => !AS_PROGRAM.test(source)).flatMap(runningIn);
  const exits = among([...unguarded, ...(role ? all.filter(isTest).flatMap((test) => nodesOf(test)) : [])], 'exit');
  const steersRunner = isConftest(path) || path.endsWith('__init__.py');
  const controls = among([...root.kids, ...loaded], 'control').filter(
    (node) =>
      role &&
      (steersRunner
        ? !is(node, 'import') || isConftest(path)
        : /^(?:process\.|sys\.|def load_tests)/.test(node.source)),
  );
  const isLoadedFirst = isSetup(path) || (role !== undefined && steersRunner);
  const found: [string, Syntax[]][] = [
    [
      'makes the runner leave other tests out',
      role
        ? among(
            all.filter(isUnit).flatMap(({ kids }) => kids),
            'focus',
          )
        : [],
    ],
    ['ends the test run as a success', exits.filter(({ source }) => !isScript || /_exit|pytest/.test(source))],
    [
      'alters the assertions or the runner',
      [...among(all, 'tamper'), ...patchesOf(all, (origin) => TEST_LIBRARY.test(origin))],
    ],
    ['changes how tests are collected, run or reported', controls],
    ['runs around every test', isConftest(path) ? root.kids.filter(isHook) : []],
    ['can skip or fake what every test checks', isLoadedFirst ? among(loaded, 'skip', 'skip.maybe', 'mock') : []],
    [
      'replaces code for other tests too',
      role ? patchesOf(loaded, (origin) => !/^(?:os|sys|process)$/.test(origin)) : [],
    ],
  ];
  const effects = new Map(found.reverse().flatMap(([effect, nodes]) => nodes.map((at) => [at, effect] as const)));
  return [...effects].map(([at, effect]) => ({ path, effect, at }));
}

/** One that only moved is no news, and what happens within an old hook is judged as a change to it. */
export function hazardHolds(old: Hazard[], now: Hazard[]): Hold[] {
  const keyOfHazard = ({ effect, at }: Hazard): string => effect + (is(at, 'function') ? nameOf(at) : keyOf(at));
  return gained(old, now, keyOfHazard).map(({ path, effect, at }) => ({
    code: 'test_disabled',
    path,
    message: `New code ${effect}:\n${listed(at.source.split('\n').slice(0, 3), '+ ')}`,
  }));
}
