import { linesOf, listed } from '../messages.ts';
import type { Hold } from '../request.ts';
import { inPlainWords } from '../syntax/idioms.ts';
import { marksOf, surrounds, type Test, titleOf } from '../syntax/outline.ts';
import {
  bodyOf,
  has,
  is,
  keyOf,
  mentionsIn,
  nodesOf,
  partOf,
  rewrite,
  type Syntax,
  tagged,
  wordsIn,
} from '../syntax/tree.ts';
import { type Objection, objectionsWithin, type Stakes } from './additions.ts';
import { withoutNewColumns } from './columns.ts';
import { fit, type Loss, survives } from './fit.ts';
import { withoutIdleValues } from './idle-values.ts';
import { withoutIdleNames } from './parameters.ts';
import { withPlainCases } from './parametrize.ts';
import { withoutQualifiers } from './qualifiers.ts';
import { withOldLocals } from './renames.ts';
import { simplified, withLiterals } from './simplify.ts';
import { listIn } from './tables.ts';
import type { TestFile } from './test-file.ts';

export type Finding = Pick<Hold, 'code' | 'message' | 'tests' | 'shared'>;

export function namesOf(tests: Test[]): Hold['tests'] {
  return tests.map(({ title, suites }) => ({ title, suites: suites.map(titleOf) }));
}

export interface Located extends Test {
  file: TestFile;
}

/** Why the test `now` proves less than `old` did. */
export function weakeningOf(old: Located, now: Located): Finding[] {
  const title = `"${old.title}"`;
  const judge = (before: Syntax, after: Syntax): Finding[] => [
    ...markFindings(title, { ...old, node: before }, { ...now, node: after }),
    ...codeFindings(title, bare(before), bare(after)),
  ];
  const definitions = ({ file, ...place }: Located): Syntax[] =>
    file.shared.filter((each) => surrounds(each, place)).map(({ node }) => node);
  return despiteRewording(judge, [old.node, now.node], [old.file, now.file], () => [
    definitions(old),
    definitions(now),
  ]);
}

/** What `judge` finds, unless it finds nothing once the harmless transformations are undone. */
export function despiteRewording(
  judge: (old: Syntax, now: Syntax) => Finding[],
  [old, now]: [Syntax, Syntax],
  [oldFile, newFile]: [TestFile, TestFile],
  definitions: () => [Syntax[], Syntax[]],
): Finding[] {
  if (judge(old, now).length === 0) return [];
  const renamed = withOldLocals(old, now);
  const findings = judge(old, renamed);
  if (findings.length === 0) return [];
  const known = new Set(mentionsIn(old));
  const isSame = (before: Syntax, after: Syntax): boolean => {
    if (judge(before, after).length === 0) return true;
    const narrowed = withoutNewColumns(after, (name) => name !== '' && !known.has(name));
    return judge(plain(before, oldFile, newFile), plain(narrowed, newFile, oldFile)).length === 0;
  };
  if (isSame(old, renamed) || (renamed !== now && isSame(old, now))) return [];
  const [oldShared, newShared] = definitions();
  // What the other version has no use for is local to this one, unless it is shared and the other file has it too.
  const lackedBy = (tree: Syntax, file: TestFile, shared: Syntax[]) => {
    const names = new Set(nodesOf(tree).flatMap(({ type, token }) => (type === 'name' ? token : [])));
    const defined = new Set(shared.flatMap((each) => partOf(each, 'binds')?.token ?? []));
    return (name: string): boolean => name !== '' && !names.has(name) && !(defined.has(name) && file.words.has(name));
  };
  const before = simplified(old, lackedBy(renamed, newFile, oldShared), oldShared);
  const after = simplified(renamed, lackedBy(old, oldFile, newShared), newShared);
  return isSame(before, after) || isSame(withLiterals(before, oldShared), withLiterals(after, newShared))
    ? []
    : findings;
}

function plain(node: Syntax, file: TestFile, other: TestFile): Syntax {
  const { path, idioms } = file;
  // One idiom leaves a loop's counter unread, and another drops it.
  const reworded = inPlainWords(path.endsWith('.go') ? withoutIdleNames(node) : withPlainCases(node), idioms);
  return withoutQualifiers(inPlainWords(withoutIdleValues(reworded), idioms), file, other);
}

/** What the code of a test or, with `outside`, of a helper has lost, or else what it gained that could undo it. */
export function codeFindings(subject: string, old: Syntax, now: Syntax, outside?: Stakes): Finding[] {
  const { lost, added } = fit(old, now) ?? { lost: [{ old, now }], added: [] };
  if (lost.length === 0)
    return objectionsWithin([old, now], added, outside).map((each) => objectionFinding(subject, each));
  const isWrapped = ({ old, now }: Loss): boolean =>
    has(old, 'assertion') && now !== undefined && nodesOf(now).some((each) => keyOf(each) === keyOf(old));
  if (lost.every(isWrapped))
    return [{ code: 'test_disabled', message: `A check of ${subject} may no longer run, or count:\n${shown(lost)}` }];
  const what = lost.some((loss) => has(loss.old, 'assertion')) ? 'An assertion' : 'A step';
  return [{ code: 'assertion_changed', message: `${what} of ${subject} was removed or rewritten:\n${shown(lost)}` }];
}

export function objectionFinding(subject: string, { code, effect, at }: Objection): Finding {
  const lines = linesOf(at.source.replace(/;$/, '')).filter((line, index) => index === 0 || !/^(?:#|\/\/) /.test(line));
  return { code, message: `New code in ${subject} ${effect}:\n${listed(lines, '+ ')}` };
}

export function shown(lost: Loss[]): string {
  return listed(lost.flatMap(({ old, now }) => contrasted(oneLine(old), now && oneLine(now))));
}

export function oneLine({ source }: Syntax): string {
  return source.replace(/\s+/g, ' ').replace(/;$/, '');
}

/** Long lines start shortly before they differ. */
function contrasted(old: string, now: string | undefined): string[] {
  if (now === undefined) return [`- ${old}`];
  const common = [...old].findIndex((_, index) => old[index] !== now[index]);
  const cut = (line: string): string => (common > 120 ? `…${line.slice(common - 60)}` : line);
  return [`- ${cut(old)}`, `+ ${cut(now)}`];
}

/** A test without its title and marks. */
export function bare(test: Syntax): Syntax {
  // Without a body, the first argument may be an input rather than a title, so it stays.
  const dropped = new Set([bodyOf(test) && partOf(test, 'title'), ...marksOf(test)]);
  return {
    ...rewrite(test, (node) => (dropped.has(node) ? [] : undefined)),
    tags: new Set(marksOf(test).some((mark) => is(mark, 'sealed')) || is(test, 'sealed') ? ['sealed'] : []),
  };
}

function markFindings(title: string, old: Test, now: Test): Finding[] {
  const [had, marks] = [old, now].map(allMarks) as [Syntax[], Syntax[]];
  const added = marks.filter((mark) => !had.some((each) => survives(each, mark)) && !addsCases(mark, old));
  const lost = had.filter(
    (mark) => !is(mark, 'skip', 'skip.maybe', 'focus') && !marks.some((each) => survives(mark, each)),
  );
  const guards = now.guards.filter((guard) => !old.guards.some((each) => fit(each, guard)?.lost.length === 0));
  const cases = old.guards.filter((guard) => has(guard, 'loop') && !now.guards.some((each) => survives(guard, each)));
  if (lost.length > 0 || cases.length > 0) {
    const losses = [
      ...lost.map((mark, index) => ({ old: mark, now: added[index] })),
      ...cases.map((guard, index) => ({ old: guard, now: guards[index] })),
    ];
    return [{ code: 'assertion_changed', message: `The cases or terms of ${title} changed:\n${shown(losses)}` }];
  }
  const lines = [...added.map(oneLine), ...guards.map(({ source }) => source.split('\n', 1)[0] ?? '')];
  return lines.length > 0
    ? [{ code: 'test_disabled', message: `${title} may no longer run, or count:\n${listed(lines, '+ ')}` }]
    : [];
}

/** Its own marks and those of its suites. */
function allMarks({ node, suites }: Test): Syntax[] {
  return [...suites, node].flatMap(marksOf).filter((mark) => !is(mark, 'harmless'));
}

/** Whether a mark runs the test for further cases, and so at least once, without giving its names other values. */
function addsCases(mark: Syntax, old: Test): boolean {
  const [rows] = tagged(mark, 'rows');
  if (!rows || has(mark, 'skip', 'skip.maybe', 'focus') || /\bmarks\b/.test(mark.source)) return false;
  if (rows === mark) return marksOf(old.node).some((each) => is(each, 'rows'));
  const pattern = partOf(mark, 'pattern');
  const isFresh = !pattern || !wordsIn(pattern).some((name) => mentionsIn(old.node).includes(name));
  return isFresh && listIn(rows) === rows && rows.kids.length > 0;
}
