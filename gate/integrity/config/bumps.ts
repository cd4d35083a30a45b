import { gained } from '../lists.ts';

// A newer toolchain, or one more entry in a matrix, checks no less than before.

const TOOLCHAIN =
  /(?:version|toolchain|^runs-on|^os|^image|^container|^uses|^rev|^target|^lib|^\$schema|^python|^node(?:_js)?|^go|^rust|^jdk|^env_?list|^base_?python|^msrv)$/i;
const MATRIX = /^(?:\S*\bstrategy\.matrix\.(?!exclude)\S+|node_js|python|go|rust|jdk|os|\S*\.env_?list) = /;
/** Lists of what is let off, which may lose entries. */
const EXEMPTIONS = /^(?!on\.)\S*\b(?:omit|exclude|ignore) = /;
const VERSION = /\d+(?:\.(?:\d+|x))*|\b(?:latest|stable)\b/g;
/** Whose action or image it is. A digit there is no version. */
const SOURCE = /\b(?:uses|image|container) = [^@:]*/;
/** It can name a commit of any fork. */
const HASH = /\b[\da-f]{7,}\b/;

/** Two versions of a file's `key = value` lines, without what they share, bumps, or new entries of a matrix. */
export function withoutBumps(before: string[], after: string[]): [string[], string[]] {
  const [old, now] = [before.flatMap(entriesOf), after.flatMap(entriesOf)];
  const added = gained(old, now, String);
  const lost = gained(now, old, String).filter((line) => {
    const index = added.findIndex((each) => isBump(line, each));
    if (index >= 0) added.splice(index, 1);
    return index < 0 && !EXEMPTIONS.test(line);
  });
  return [lost, added.filter((line) => !MATRIX.test(line) || /[$`;|&]|\bskip|"\S+ -/.test(line))];
}

/** Such a list is a line for each entry. */
function entriesOf(line: string): string[] {
  const [, key, list] =
    MATRIX.test(line) || EXEMPTIONS.test(line) ? (/^(\S+) = (\[.*\]|[^"{].*)$/.exec(line) ?? []) : [];
  return list?.match(/"[^"]*"|[^\s,[\]{}]+/g)?.map((entry) => `${key} = ${entry.replaceAll('"', '')}`) ?? [line];
}

function isBump(old: string, now: string): boolean {
  const [key = ''] = old.split(' = ', 1);
  if (!now.startsWith(`${key} = `) || (!MATRIX.test(old) && (HASH.test(old) || HASH.test(now)))) return false;
  if (!MATRIX.test(old) && !TOOLCHAIN.test(key.split('.').at(-1) ?? '')) return false;
  if (SOURCE.exec(old)?.[0] !== SOURCE.exec(now)?.[0]) return false;
  // A canary's date says how new it is, and its commit does not.
  const [before, after] = [old, now].map((line) =>
    line.slice(key.length).replace(/"|(?<=@)v|(?<=-)[\da-f]{8}(?=-\d{8})/g, ''),
  ) as [string, string];
  const [was, is] = [before.match(VERSION) ?? [], after.match(VERSION) ?? []];
  const isNoOlder = (version: string, index: number): boolean =>
    /^[a-z]/.test(was[index] ?? '') ||
    version.localeCompare(was[index] ?? '', 'en', { numeric: true }) >= 0 ||
    was[index]?.startsWith(`${version}.`) === true;
  return before.replace(VERSION, '') === after.replace(VERSION, '') && is.every(isNoOlder);
}
