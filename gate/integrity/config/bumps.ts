import type { Files } from '../files.ts';
import { gained } from '../lists.ts';

// A newer toolchain, or one more entry in a matrix, checks no less than before.

const TOOLCHAIN =
  /(?:versions?|toolchain|^runs-on|^os|^image|^container|^uses|^rev|^target|^lib|^\$schema|^python|^node(?:_js)?|^go|^rust|^jdk|^env_?list|^base_?python|^msrv)$/i;
const MATRIX =
  /^(?:\S*\b(?:strategy\.matrix\.(?!exclude)|matrix\.parameters\.)\S+|node_js|python|go|rust|jdk|os|\S*\.env_?list|jobs\.[^.]+\.with\.\w+-versions) = /;
/** What an action that installs a toolchain must be told, so that it finds a newer one. */
const SETUP_OPTION = /\.with\.(?:allow-prereleases|check-latest|distribution) = "?[a-z]+"?$/;
/** Lists of what is let off, which may lose entries. */
const EXEMPTIONS = /^(?!on\.)\S*\b(?:omit|exclude|ignore) = |^lib\.(?:doc)?test = false/;
const VERSION = /\d+(?:\.(?:\d+|x))*|\b(?:latest|stable)\b/g;
/** A tool's version within a command. */
const PINNED =
  /(?<=@|==|\bcargo \+|--(?:toolchain|version|python)[ =]|\brustup (?:\w+ ){1,2})\d+(?:\.\d+)+|(?<=@)latest/g;
const RELEASE =
  /^((?:ubuntu|macos|windows|pypy|graalpy)?)-?(\d+(?:\.\d+)*|latest|stable|slim)(?:[.-]?(?:x|t|dev|rc|alpha|beta|intel|arm|large|vs)[.\d]*)*$/i;
/** Whose action or image it is. A digit there is no version. */
const SOURCE = /\b(?:uses|image|container) = [^@:]*/;
/** A commit's hash is no version: it may name a commit of any fork. */
const HASH = /\b[\da-f]{7,}\b/;

/** How each kind of manifest states the oldest toolchain that it supports, and what a matrix calls that. */
const FLOORS: [manifest: string, minimum: RegExp, toolchain: RegExp][] = [
  ['package.json', /"node": *"[>=^ ]*([\d.]+)/, /node/],
  ['pyproject.toml', /^(?:requires-)?python *= *["'][>=^~ ]*([\d.]+)/m, /py/],
  ['setup.cfg', /^python_requires *= *[>= ]*([\d.]+)/m, /py/],
  ['setup.py', /\bpython_requires *= *["'][>= ]*([\d.]+)/, /py/],
  ['go.mod', /^go (\d+\.\d+)/m, /\bgo/],
  ['Cargo.toml', /^rust-version *= *"([\d.]+)/m, /rust|toolchain|msrv/],
];

export interface Floor {
  toolchain: RegExp;
  version: string;
}

/** The oldest toolchains that the project supports, where the change states them anew. */
export async function floorsOf(files: Files): Promise<Floor[]> {
  const floors: Floor[] = [];
  for (const [manifest, minimum, toolchain] of FLOORS) {
    const change = files.changes.find(({ path }) => path === manifest);
    const { before = '', after = '' } = change ? await files.edit(change) : {};
    const version = minimum.exec(after)?.[1];
    if (version && version !== minimum.exec(before)?.[1]) floors.push({ toolchain, version });
  }
  return floors;
}

/** Whether this entry of a matrix is for a toolchain that is no longer supported. */
function isBelow(line: string, { toolchain, version }: Floor): boolean {
  const versions = (line.split(' = ')[1] ?? '').match(/\d+(?:\.\d+)*/g) ?? [];
  return (
    MATRIX.test(line) &&
    toolchain.test(line.replace(/^\S*\bmatrix\./, '')) &&
    versions.length === 1 &&
    !isNoOlder(version, versions[0])
  );
}

/** Whether a pinned toolchain moves, even downwards, to the oldest that the project now says it supports. */
function followsFloor(old: string, now: string, floors: Floor[]): boolean {
  return floors.some(
    ({ toolchain, version }) =>
      toolchain.test(now) &&
      !HASH.test(now) &&
      now
        .match(/\d+(?:\.\d+)+/g)
        ?.join()
        .startsWith(version) === true &&
      old.replace(/\d+(?:\.\d+)+/, '') === now.replace(/\d+(?:\.\d+)+/, ''),
  );
}

/** Two versions of a file's `key = value` lines, without what they share, bumps, or new entries of a matrix. */
export function withoutBumps(before: string[], after: string[], floors: Floor[]): [string[], string[]] {
  const [old, now] = [before.flatMap(entriesOf), after.flatMap(entriesOf)];
  const added = gained(old, now, String);
  const lost = gained(now, old, String).filter((line) => {
    const index = added.findIndex((each) => isBump(line, each) || followsFloor(line, each, floors));
    if (index >= 0) added.splice(index, 1);
    return index < 0 && !EXEMPTIONS.test(line) && !floors.some((floor) => isBelow(line, floor));
  });
  return [
    lost,
    added.filter((line) => !SETUP_OPTION.test(line) && (!MATRIX.test(line) || /[$`;|&]|\bskip|"\S+ -/.test(line))),
  ];
}

/** Splits a matrix or a list of exemptions into one line for each entry. */
function entriesOf(line: string): string[] {
  const isList = MATRIX.test(line) || EXEMPTIONS.test(line);
  const [, key, list] = isList ? (/^(\S+) = "?(\[.*\]|(?<!")[^"{].*?)"?$/.exec(line.replaceAll('\\"', '"')) ?? []) : [];
  return list?.match(/"[^"]*"|[^\s,[\]{}]+/g)?.map((entry) => `${key} = ${entry.replaceAll('"', '')}`) ?? [line];
}

function isBump(old: string, now: string): boolean {
  const [key = ''] = old.split(' = ', 1);
  if (!now.startsWith(`${key} = `) || SOURCE.exec(old)?.[0] !== SOURCE.exec(now)?.[0]) return false;
  const [before, after] = [old, now].map((line) => line.slice(key.length + 3)) as [string, string];
  if (MATRIX.test(old) || /\.runs-on$/.test(key))
    return isLaterOfFamily(before, after) || isLater(before, after, VERSION);
  if (HASH.test(old) || HASH.test(now)) return false;
  return isLater(before, after, TOOLCHAIN.test(key.split('.').at(-1) ?? '') ? VERSION : PINNED);
}

/** Whether two texts differ in nothing but versions, none of which is older. */
function isLater(old: string, now: string, versions: RegExp): boolean {
  // A canary version is compared by its date, so its commit is left out.
  const [before, after] = [old, now].map((text) => text.replace(/"|(?<=@)v|(?<=-)[\da-f]{8}(?=-\d{8})/g, '')) as [
    string,
    string,
  ];
  const [was, is] = [before.match(versions) ?? [], after.match(versions) ?? []];
  return (
    before.replace(versions, '') === after.replace(versions, '') && is.every((each, at) => isNoOlder(was[at], each))
  );
}

/** `macos-13` and `macos-26-intel`, or `3.14.0-rc.2` and `3.14`. */
function isLaterOfFamily(old: string, now: string): boolean {
  const [was, is] = [old, now].map((text) => RELEASE.exec(text.replaceAll('"', '')));
  return !!was && !!is && was[1] === is[1] && isNoOlder(was[2], is[2] ?? '');
}

function isNoOlder(old = '', now = ''): boolean {
  return /^[a-z]/.test(old) || now.localeCompare(old, 'en', { numeric: true }) >= 0 || old.startsWith(`${now}.`);
}
