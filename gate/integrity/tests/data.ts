import { isDeepStrictEqual } from 'node:util';
import { parseJson } from '../../../base/json.ts';
import { EXEMPTION_LIST, EXPECTED_OUTPUT } from '../conventions.ts';
import { type Edit, isBinary } from '../files.ts';
import { gained, isSubsequence } from '../lists.ts';
import { beforeAndAfter, linesOf } from '../messages.ts';
import type { Hold } from '../request.ts';
import { extensionOf, hasInlineTests, isCode, isTestData, roleOf } from '../roles.ts';
import { isReformatted } from '../syntax/parse.ts';
import type { StaysCollected } from './collection.ts';
import { isRespaced } from './layout.ts';
import { holdsSnapshots, keepsSnapshots, type Retitled } from './snapshots.ts';

// Fixtures, snapshots and the code that cannot be parsed. They may gain cases, and must lose nothing.

/** A tag or a key that marks a case in a table of data. */
const MARKS_CASE =
  /(?:^|\s)@(?:skip|ignore|wip|pending)\b|^["']?(?:skip|ignore|disabled|xfail|pending|only)["']? ?[:=] ?(?!false)\S/;
/** Lines that can switch off the code after them. */
const SWITCHES_OFF =
  /\b(?:return|exit|rescue|catch|goto)\b|skip|ignore|disabled|pending|assum[ei]|\bcancel|\bonly\b|\/\*|=begin|__END__|\bif\W+(?:false|0)\b|^#\s*if|^set \+|^trap\b|\b[xf](?:it|describe)\b/i;
const OPENS_TEST = /^\s*(?:@test\b|(?:it|test\w*|TEST\w*|SCENARIO)\b ?[("']|.*\b(?:fun|func|def|function) +`?\w)/i;
const FOCUSES = /\bonly\b|\bsolo\b|\bf(?:it|describe)\b/;
const DEFINES = /^(?:(?:function|fun|func|def|val|var|let) +|(?=[\w-]+ *\(\) *\{))([\w-]+)/;

export async function dataHolds(
  edits: Edit[],
  { moves, staysCollected }: { moves: Map<string, string>; staysCollected: StaysCollected },
  retitled: Retitled[],
): Promise<Hold[]> {
  const holds: Hold[] = [];
  for (const edit of edits) {
    const { path } = edit;
    const heir = edits.find((each) => each.path === moves.get(path) && staysCollected(path, each.path));
    const [before, after] = [edit.before, (heir ?? edit).after].map((text) => text && testPartOf(path, text));
    if (before === undefined || (after !== undefined && (await keeps(path, before, after, retitled)))) continue;
    if (after === undefined) {
      const what = roleOf(path) === 'test' ? 'This test file' : 'This file, which tests use,';
      holds.push({ code: 'test_deleted', path, message: `${what} was deleted.` });
    } else if (isBinary(before) || isBinary(after)) {
      holds.push({ code: 'fixture_changed', path, message: 'This binary test data changed.' });
    } else if (!isCode(path)) {
      holds.push({
        code: 'fixture_changed',
        path,
        message: `What tests read or expect changed:\n${beforeAndAfter(before, after)}`,
      });
    } else {
      const [code, what] = faultOf(before, after);
      holds.push({ code, path, message: `${what}:\n${beforeAndAfter(before, after)}` });
    }
  }
  return holds;
}

function faultOf(before: string, after: string): [code: string, what: string] {
  if (insertionsIn(before, after)) return ['test_disabled', 'New lines may switch existing tests off'];
  const count = (text: string): number => linesOf(text).filter((line) => OPENS_TEST.test(line)).length;
  return count(after) < count(before)
    ? ['test_deleted', 'A test was deleted']
    : ['assertion_changed', 'Existing test code changed'];
}

/** Of a Rust source, all from its first test on. */
function testPartOf(path: string, text: string): string {
  return hasInlineTests(path) ? (/^.*#!?\[[^\]\n]*test[\s\S]*/m.exec(text)?.[0] ?? '') : text;
}

async function keeps(path: string, before: string, after: string, retitled: Retitled[]): Promise<boolean> {
  if (before === after) return true;
  if (isBinary(before) || isBinary(after)) return false;
  if (holdsSnapshots(before)) return keepsSnapshots(path, before, after, retitled);
  if (EXEMPTION_LIST.test(path)) return gained(linesOf(before), linesOf(after), String).length === 0;
  const isOutput = EXPECTED_OUTPUT.test(path);
  const [old, now] = extensionOf(path) === 'json' ? [before, after].map(parseJson) : [];
  if (old !== undefined && now !== undefined) return isOutput ? isDeepStrictEqual(old, now) : keepsRows(old, now);
  if (isOutput) return false;
  if (isCode(path))
    return (
      insertionsIn(before, after)?.every(isSelfContained) ||
      (!isTestData(path) && isRespaced(path, before, after)) ||
      (isTestData(path) && (await isReformatted(path, before, after)))
    );
  const marks = (text: string): string[] => linesOf(text).filter((line) => MARKS_CASE.test(line));
  const isKept = isSubsequence(before.trimEnd().split('\n'), after.split('\n'), Object.is);
  return isKept && marks(after).length <= marks(before).length;
}

/** The runs of new lines, if every old line is still there and nothing is defined again. */
function insertionsIn(before: string, after: string): string[][] | undefined {
  const code = (text: string): string[] =>
    text.split('\n').flatMap((line) => (/^\s*(?:$|#(?![a-z![])|\/\/(?!go:))/.test(line) ? [] : line.trimEnd()));
  const [old, now] = [code(before), code(after)];
  const runs: string[][] = [[]];
  for (const line of now) {
    if (line === old[runs.length - 1]) runs.push([]);
    else runs.at(-1)?.push(line);
  }
  const defined = (lines: string[]): string[] => lines.flatMap((line) => DEFINES.exec(line)?.[1] ?? []);
  const redefines = gained(defined(old), defined(now), String).some((name) => defined(old).includes(name));
  return runs.length > old.length && !redefines ? runs : undefined;
}

/** Whether new lines close what they open, and can switch nothing off but themselves. */
function isSelfContained(run: string[]): boolean {
  const count = (pattern: RegExp): number => run.join('\n').match(pattern)?.length ?? 0;
  const isClosed = count(/[({[]|\bdo$|\bthen$/gm) <= count(/[)}\]]|^\s*(?:end|fi|done|elif)\b/gm);
  const indentOf = (line = ''): number => line.search(/\S/);
  // The first line of a new test or function belongs to it, as does what is indented under that.
  const opener = run.findIndex((line) => OPENS_TEST.test(line));
  const outer = run.filter(
    (line, index) =>
      opener < 0 ||
      index < opener ||
      (OPENS_TEST.test(line) ? FOCUSES.test(line) : indentOf(line) <= indentOf(run[opener])),
  );
  return (
    isClosed &&
    !outer.some((line) =>
      SWITCHES_OFF.test(line.replace(/"[^"]*"|`[^`]*`|\b(?:fun|func|def) \w+|\|\| exit 1|^import .*/g, '')),
    )
  );
}

/** Lists may gain rows and objects may gain keys, but a row stays as it is. */
function keepsRows(old: unknown, now: unknown, depth = 0): boolean {
  if (Array.isArray(old)) return Array.isArray(now) && isSubsequence(old, now, isDeepStrictEqual);
  if (depth > 1 || typeof old !== 'object' || typeof now !== 'object' || !old || !now)
    return isDeepStrictEqual(old, now);
  const isMarked = Object.entries(now).some(([key, value]) => !(key in old) && MARKS_CASE.test(`${key}: ${value}`));
  return (
    !isMarked &&
    Object.entries(old).every(([key, value]) => {
      const other = (now as Record<string, unknown>)[key];
      return EXPECTED_OUTPUT.test(key) ? isDeepStrictEqual(value, other) : keepsRows(value, other, depth + 1);
    })
  );
}
