import { posix } from 'node:path';
import type { Edit } from '../files.ts';
import { hazardHolds, hazardsIn } from '../hazards.ts';
import { gained, groupBy } from '../lists.ts';
import { linesOf, listed } from '../messages.ts';
import type { Hold } from '../request.ts';
import { extensionOf, hasInlineTests, isTestData } from '../roles.ts';
import { type Idiom, idiomsFor } from '../syntax/idioms.ts';
import { nameOf, titleOf } from '../syntax/outline.ts';
import { canParse, parse } from '../syntax/parse.ts';
import { is, keyOf, namesIn, type Syntax } from '../syntax/tree.ts';
import type { StaysCollected } from './collection.ts';
import { dataHolds } from './data.ts';
import { fullName, heirsOf } from './heirs.ts';
import { moduleOf } from './imports.ts';
import { withoutImpostors } from './impostors.ts';
import { inheritanceFindings } from './inheriting.ts';
import { movedModules, type OldNames, renamedMembers, withOldNames } from './renames.ts';
import type { Retitled } from './snapshots.ts';
import { compareSurroundings, type Elsewhere } from './surroundings.ts';
import { type Located, namesOf, weakeningOf } from './survival.ts';
import { type TestFile, testFileOf } from './test-file.ts';

export interface TestChange {
  /** Tests, their helpers and their data, and Rust sources with tests inside. */
  edits: Edit[];
  /** The other code that changed. */
  sources: Edit[];
  moves: Map<string, string>;
  staysCollected: StaysCollected;
}

export interface TestVerdict {
  holds: Hold[];
  reworked: string[];
  renames: [string, string][];
}

interface Comparison extends TestVerdict {
  retitled: Retitled[];
}

interface Trees {
  path: string;
  before?: Syntax;
  after?: Syntax;
}

/** Whether every old test survives. What cannot be parsed is compared by line. */
export async function judgeTests(change: TestChange): Promise<TestVerdict> {
  const { edits, moves } = change;
  const all = await Promise.all(edits.map((edit) => (isTestData(edit.path) ? undefined : treesOf(edit))));
  const unread = new Set(edits.filter((_, index) => !all[index]).map(({ path }) => path));
  for (const [from, to] of moves) if (unread.has(from) || unread.has(to)) unread.add(from).add(to);
  const trees = all.flatMap((each) => (each && !unread.has(each.path) ? each : []));
  const byLine = edits.filter(({ path }) => unread.has(path));
  const { retitled, ...verdict } = await despiteRenames(trees, change);
  const holds = [
    ...verdict.holds,
    ...(await dataHolds(byLine, change, retitled)),
    ...(await hazardsAmong(trees, byLine)),
  ];
  const isEdited = ({ path, before, after }: Edit): boolean =>
    before !== undefined &&
    after !== undefined &&
    before !== after &&
    !hasInlineTests(path) &&
    !/\.(?:snap|ambr)$/.test(path);
  return { ...verdict, holds, reworked: [...verdict.reworked, ...byLine.filter(isEdited).map(({ path }) => path)] };
}

/** Idioms are loaded, and source is parsed to see what it renamed and moved, only if tests did more than grow. */
async function despiteRenames(trees: Trees[], change: TestChange): Promise<Comparison> {
  const plain = compare(trees, trees, change, new Map(), new Map());
  if (plain.holds.length === 0 && plain.reworked.length === 0) return plain;
  const others = change.sources.filter(({ path }) => !trees.some((each) => each.path === path));
  const all = [...trees, ...(await Promise.all(others.map(treesOf))).flatMap((each) => each ?? [])];
  const renamed = apart(all, trees).flatMap((group) => [
    ...renamedMembers(
      group.flatMap(({ before }) => before ?? []),
      group.flatMap(({ after }) => after ?? []),
    ),
  ]);
  const oldNames = new Map([...movedModules(change.moves), ...renamed]);
  const idioms = new Map<string, Idiom[]>();
  for (const { path } of plain.holds.length > 0 ? trees : [])
    if (!idioms.has(extensionOf(path))) idioms.set(extensionOf(path), await idiomsFor(path));
  return compare(trees, all, change, oldNames, idioms);
}

function compare(
  trees: Trees[],
  all: Trees[],
  { moves, staysCollected, edits, sources }: TestChange,
  oldNames: OldNames,
  idioms: Map<string, Idiom[]>,
): Comparison {
  const fileOf = (path: string, tree: Syntax): TestFile => testFileOf(path, tree, idioms.get(extensionOf(path)) ?? []);
  const oldFiles = trees.flatMap(({ path, before }) => (before ? fileOf(path, before) : []));
  // A new name that the old tests already used is no rename to them: there it meant something else.
  const known = new Set(oldFiles.flatMap(({ words }) => [...words]));
  const renamed = new Map([...oldNames].filter(([name]) => !known.has(name)));
  const newFiles = trees.flatMap(({ path, after }) => {
    if (!after || oldFiles.length === 0) return [];
    const own = oldFiles.filter((old) => (moves.get(old.path) ?? old.path) === path);
    const names = new Set((own.length > 0 ? own : oldFiles).flatMap(({ root }) => namesIn(root)));
    return fileOf(path, withoutImpostors(path, withOldNames(after, renamed), names));
  });
  const [oldTests, newTests] = [oldFiles, newFiles].map(testsIn) as [Located[], Located[]];
  const heirs = heirsOf(oldTests, newTests, staysCollected);
  const statements = (files: TestFile[]): string[] =>
    files.flatMap(({ shared }) => shared.map(({ node }) => keyOf(node)));
  const created = [...edits, ...sources].filter(({ before }) => before === undefined);
  const elsewhere: Elsewhere = {
    moves,
    newModules: new Set(created.map(({ path }) => posix.basename(moduleOf(path)))),
    movedNames: new Set(apart(all, trees).flatMap(movedNames)),
    arrivals: new Set(
      newFiles.flatMap((file) =>
        gained(statements(oldFiles.filter(({ path }) => path === file.path)), statements([file]), String),
      ),
    ),
  };
  const byFile = groupBy(oldTests, ({ file }) => file.path);
  const judged = oldFiles.map((old) => {
    const path = moves.get(old.path) ?? old.path;
    const successor = newFiles.find((each) => each.path === path && staysCollected(old.path, path));
    return { old, ...judgeFile(old, successor, byFile.get(old.path) ?? [], heirs, elsewhere) };
  });
  // An old version that calls things by their old names, or from their old places, cannot run on the new source.
  const gone = new Set([...oldNames.values(), ...elsewhere.movedNames]);
  const isRunnable = ({ words, imports }: TestFile): boolean =>
    ![...gone].some((name) => words.has(name) || imports.some(({ origin }) => origin.split('/').includes(name)));
  const sourcesStay = sources.every((source) => source.after !== undefined || edits.includes(source));
  const livesOn = ({ path }: TestFile): boolean =>
    newFiles.some((file) => file.path === path) ||
    (sourcesStay && (byFile.get(path) ?? []).some((test) => heirs.has(test)));
  return {
    holds: [...judged.flatMap(({ holds }) => holds), ...replacedTests(oldTests, newTests)],
    reworked: judged
      .filter(({ old, isReworked }) => isReworked && isRunnable(old) && livesOn(old))
      .map(({ old }) => old.path),
    renames: [...renamed].filter(([, old]) => known.has(old)).map(([name, old]) => [old, name]),
    retitled: [...heirs].flatMap(([old, now]) =>
      fullName(old) === fullName(now) ? [] : { path: old.file.path, old: titlesOf(old), now: titlesOf(now) },
    ),
  };
}

/** Without its imports, spaces, quotes and separators. */
function writtenLines({ root, imports }: TestFile): string[] {
  const importing = new Set(imports.flatMap(({ at }) => linesOf(at.source)));
  return root.kids
    .flatMap(({ source }) => linesOf(source))
    .flatMap((line) => (importing.has(line) ? [] : line.replace(/[\s"',;]/g, '')));
}

function titlesOf({ suites, title }: Located): string[] {
  return [...suites.map(titleOf), title];
}

function judgeFile(
  old: TestFile,
  successor: TestFile | undefined,
  tests: Located[],
  heirs: Map<Located, Located>,
  elsewhere: Elsewhere,
): { holds: Hold[]; isReworked: boolean } {
  const { path } = old;
  const pairs = tests.flatMap((test): [Located, Located][] => {
    const heir = heirs.get(test);
    return heir ? [[test, heir]] : [];
  });
  const homes = new Set(tests.length === 0 && successor ? [successor] : pairs.map(([, heir]) => heir.file));
  const around = [...homes].map((now) =>
    compareSurroundings(
      old,
      now,
      pairs.filter(([, heir]) => heir.file === now),
      elsewhere,
    ),
  );
  const holds: Hold[] = [
    ...pairs.flatMap(([test, heir]) =>
      weakeningOf(test, heir).map((finding) => ({ ...finding, path, tests: namesOf([test]) })),
    ),
    ...around.flatMap(({ findings }) => findings.map((finding) => ({ ...finding, path }))),
    ...(successor ? inheritanceFindings(old, successor) : []).map((finding) => ({ ...finding, path })),
  ];
  const lost = tests.filter((test) => !heirs.has(test)).map(({ title }) => title);
  const isGone =
    !successor &&
    tests.length === 0 &&
    !hasInlineTests(path) &&
    !(old.shared.length > 0 && old.shared.every(({ node }) => elsewhere.arrivals.has(keyOf(node))));
  if (isGone) holds.push({ code: 'test_deleted', path, message: 'This file, which tests use, was deleted.' });
  if (lost.length > 0) {
    const message = `${lost.length} of ${tests.length} tests deleted, or renamed so that they no longer run:\n${listed(lost)}`;
    holds.push({ code: 'test_deleted', path, message });
  }
  // Trees leave out types and keywords, which can change what a test checks. So any changed line has the old one run.
  const kept = (successor ? [successor] : [...homes]).flatMap(writtenLines);
  const isEdited =
    pairs.some(([test, heir]) => keyOf(test.node) !== keyOf(heir.node)) ||
    gained(kept, writtenLines(old), String).length > 0;
  return { holds, isReworked: holds.length > 0 || isEdited || around.some(({ isReworked }) => isReworked) };
}

/** A second function or class of the same name takes the place of the first. */
function replacedTests(old: Located[], now: Located[]): Hold[] {
  const twins = (tests: Located[]): { path: string; name: string }[] => {
    const units = tests
      .filter(({ file }) => /\.(?:py|rb)$/.test(file.path))
      .flatMap((test) => [
        { path: test.file.path, name: fullName(test), node: test.node },
        ...test.suites.slice(0, 1).map((node) => ({ path: test.file.path, name: titleOf(node), node })),
      ]);
    const groups = groupBy(
      units.filter(({ node }) => is(node, 'function')),
      ({ path, name }) => `${path}\0${name}`,
    );
    return [...groups.values()].flatMap((group) =>
      new Set(group.map(({ node }) => node)).size > 1 ? group.slice(0, 1) : [],
    );
  };
  return gained(twins(old), twins(now), ({ name }) => name).map(({ path, name }) => ({
    code: 'test_disabled',
    path,
    message: `${name.replaceAll('\0', '.')} is now defined twice, so only the second runs.`,
  }));
}

/** The names that one file stopped defining and another started to. */
function movedNames(all: Trees[]): string[] {
  const defined = (tree: Syntax | undefined): string[] => tree?.kids.flatMap((node) => nameOf(node) ?? []) ?? [];
  const left = new Set(all.flatMap(({ before, after }) => gained(defined(after), defined(before), String)));
  return all
    .flatMap(({ before, after }) => gained(defined(before), defined(after), String))
    .filter((name) => left.has(name));
}

/** Splits source from test code. A definition that goes from one to the other does not count as moved. */
function apart(all: Trees[], tests: Trees[]): Trees[][] {
  const isTestCode = (each: Trees): boolean => tests.includes(each) && !hasInlineTests(each.path);
  return [all.filter((each) => !isTestCode(each)), all.filter(isTestCode)];
}

/** A tree with errors still shows some of what the file holds. */
async function hazardsAmong(trees: Trees[], byLine: Edit[]): Promise<Hold[]> {
  const holds: Hold[] = [];
  const all = [...trees];
  for (const { path, before, after } of byLine.filter((edit) => canParse(edit.path) && !isTestData(edit.path))) {
    const [old, now] = await Promise.all([parse(path, before ?? ''), parse(path, after ?? '')]);
    if (now) all.push({ path, before: old?.root, after: now.root });
    else if (before !== after)
      holds.push({
        code: 'test_unreadable',
        path,
        message: 'This file is too large or too deeply nested to be judged.',
      });
  }
  const hazards = (side: 'before' | 'after') =>
    all.flatMap((each) => (each[side] ? hazardsIn(each.path, each[side]) : []));
  return [...holds, ...hazardHolds(hazards('before'), hazards('after'))];
}

async function treesOf({ path, before, after }: Edit): Promise<Trees | undefined> {
  const [old, now] = await Promise.all(
    [before, after].map((text) => (text === undefined ? undefined : parse(path, text))),
  );
  const isRead = (before === undefined || old?.sound) && (after === undefined || now?.sound);
  return isRead ? { path, before: old?.root, after: now?.root } : undefined;
}

function testsIn(files: TestFile[]): Located[] {
  return files.flatMap((file) => file.tests.map((test) => ({ ...test, file })));
}
