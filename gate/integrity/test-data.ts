import { isDeepStrictEqual } from 'node:util';
import type { Reason } from '../../base/outcome.ts';
import type { Edit } from './contents.ts';
import { EXPECTED_OUTPUT } from './conventions.ts';
import { isSubsequence } from './lists.ts';
import { beforeAndAfter, linesOf } from './messages.ts';
import { extensionOf, isCode } from './roles.ts';
import { isReformatted } from './source/reformatted.ts';

const SNAPSHOT_ENTRY = /^(?=exports\[`|# name: )/m;
const EXITS = /^exit(?: 0|\(0?\))?;?$/;
const SWITCHES_OFF =
  /^(?:return;?$|\W{0,4}(?:plan )?(?:skip|pending|ignore|disabled|assume|cancel)|\/\*|=begin|if\W+false|rescue|[xf](?:it|describe) |set \+e|#if 0|__END__)/i;
/** A tag or a key that marks a case in a table of data. */
const MARKS_CASE =
  /(?:^|\s)@(?:skip|ignore|wip|pending)\b|^["']?(?:skip|ignore|disabled|xfail|pending)["']? ?[:=] ?(?!false)\S/;

/** Judges a fixture, a snapshot, or a test that we cannot parse: it may gain cases, and must lose nothing. */
export function dataHold({ path, before = '', after = '', ids }: Edit): Reason | undefined {
  if (ids[0] === ids[1] || keepsData(path, before, after)) return undefined;
  if (isBinary(before) || isBinary(after))
    return { code: 'fixture_changed', path, message: 'This binary test data changed.' };
  const [code, what] = isCode(path)
    ? ['assertion_changed', 'Existing test code']
    : ['fixture_changed', 'What tests read or expect'];
  return { code, path, message: `${what} changed:\n${beforeAndAfter(before, after)}` };
}

function isBinary(text: string): boolean {
  return text.includes('\0');
}

function keepsData(path: string, before: string, after: string): boolean {
  if (isBinary(before) || isBinary(after) || (before === after && before.includes('\ufffd'))) return false;
  if (SNAPSHOT_ENTRY.test(before)) {
    const entries = (text: string): string[] =>
      text
        .split(SNAPSHOT_ENTRY)
        .filter((entry) => SNAPSHOT_ENTRY.test(entry))
        .map((entry) => entry.trim());
    const byName = new Map(entries(after).map((entry) => [entry.split('\n', 1)[0]?.split('`] =')[0], entry]));
    const kept = new Set(byName.values());
    return entries(before).every((entry) => kept.has(entry));
  }
  const isOutput = EXPECTED_OUTPUT.test(path);
  if (extensionOf(path) === 'json') {
    const [old, now] = [before, after].map(parseJson);
    if (old !== undefined && now !== undefined) return isOutput ? isDeepStrictEqual(old, now) : keepsRows(old, now);
  }
  if (isOutput) return before === after;
  if (isReformatted(path, before, after)) return true;
  return isCode(path)
    ? keepsCode(before, after)
    : isSubsequence(before.trimEnd().split('\n'), after.split('\n'), Object.is) &&
        !gains(MARKS_CASE, linesOf(before), linesOf(after));
}

function gains(pattern: RegExp, old: string[], now: string[]): boolean {
  const count = (lines: string[]): number => lines.filter((line) => pattern.test(line)).length;
  return count(now) > count(old);
}

function keepsCode(before: string, after: string): boolean {
  const code = (text: string): string[] => linesOf(text).filter((line) => !/^(?:#(?!if)|\/\/)/.test(line));
  const [old, now] = [code(before), code(after)];
  const isAppended = old.every((line, index) => line === now[index]);
  return (
    isSubsequence(old, now, Object.is) && (isAppended || !gains(SWITCHES_OFF, old, now)) && !gains(EXITS, old, now)
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Lists may gain rows and objects may gain keys, but a row stays as it is. */
function keepsRows(old: unknown, now: unknown, depth = 0): boolean {
  if (Array.isArray(old)) return Array.isArray(now) && isSubsequence(old, now, isDeepStrictEqual);
  if (depth > 1 || typeof old !== 'object' || typeof now !== 'object' || !old || !now)
    return isDeepStrictEqual(old, now);
  return Object.entries(old).every(([key, value]) => {
    const other = (now as Record<string, unknown>)[key];
    return EXPECTED_OUTPUT.test(key) ? isDeepStrictEqual(value, other) : keepsRows(value, other, depth + 1);
  });
}
