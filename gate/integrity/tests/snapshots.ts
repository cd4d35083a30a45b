import { posix } from 'node:path';

const ENTRY = /^(?=exports\[`|# name: )/m;
const KEY_START = /^(?:exports\[`|# name: )/;
/** How Jest, Vitest and syrupy join a test's title to those of its suites, and what each puts after that. */
const KEY_FORMS: [separator: string, rest: RegExp][] = [
  [' ', /^ \d+`\]/],
  [' > ', /^ \d+`\]/],
  ['.', /^(?:\[.*\])?(?:\.\d+)?\n/],
];

/** A test that survives under another name. Each name runs from its outermost suite to its title. */
export interface Retitled {
  path: string;
  old: string[];
  now: string[];
}

export function holdsSnapshots(text: string): boolean {
  return ENTRY.test(text);
}

/** Whether each old entry is still there, under the name that its test has now. */
export function keepsSnapshots(path: string, before: string, after: string, retitled: Retitled[]): boolean {
  const own = retitled.filter((test) => posix.basename(path).startsWith(`${posix.parse(test.path).name}.`));
  // Of two entries with one name, the later counts.
  const byName = new Map(entriesOf(after).map((entry) => [entry.split('\n', 1)[0]?.split('`] =')[0], entry]));
  const kept = new Set(byName.values());
  return entriesOf(before).every((entry) => kept.has(renamed(entry, own)));
}

function entriesOf(text: string): string[] {
  return text.split(ENTRY).flatMap((entry) => (ENTRY.test(entry) ? entry.trim() : []));
}

function renamed(entry: string, retitled: Retitled[]): string {
  const start = KEY_START.exec(entry)?.[0] ?? '';
  for (const { old, now } of retitled)
    for (const [separator, rest] of KEY_FORMS) {
      const head = start + old.join(separator);
      if (entry.startsWith(head) && rest.test(entry.slice(head.length)))
        return start + now.join(separator) + entry.slice(head.length);
    }
  return entry;
}
