// Outside the home folder, installed software and people's projects lie side by side.

import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPath, unlessMissing } from '../files.ts';
import { entriesOf, isWithinAny } from '../folders.ts';
import { personalFolders, sessionFolders } from './private-places.ts';
import { SYSTEM_PROGRAMS } from './toolchains.ts';

const ADD_ONS = '/opt';
/** The folders of the root that belong to the system. Any other, such as `/data`, is somebody's own. */
const SYSTEM =
  /^\/(s?bin|boot|dev|etc|gnu|lib(32|64|x32|exec)?|nix|opt|ostree|proc|snap|sys(root)?|usr|var|Applications|Library|System|private)$/;

export interface Strangers {
  /** Something that the command was given leads into these. */
  used: string[];
  unused: string[];
}

/**
 * Sorts what is in `/opt`, the root's other folders, and the git checkouts beside any among `hidden`. A place is in use
 * if it holds one of `named` or of the system's libraries, or if a program in a folder of `path` is a link into it.
 */
export function strangersTo(hidden: string[], path: string[], named: string[]): Strangers {
  const covered = [...personalFolders(), ...sessionFolders()];
  const isCheckout = (folder: string): boolean => existsSync(join(folder, '.git'));
  const parents = hidden.filter(isCheckout).map((checkout) => dirname(realPath(checkout)));
  const places = [
    ...placesIn(ADD_ONS),
    ...entriesOf('/')
      .flatMap((entry) => (entry.isDirectory() ? `/${entry.name}` : []))
      .filter((folder) => !SYSTEM.test(folder) && !covered.includes(folder)),
    ...[...new Set(parents)]
      .flatMap((parent) => (isWithinAny(covered, parent) ? [] : placesIn(parent)))
      .filter(isCheckout),
  ];
  if (places.length === 0) return { used: [], unused: [] };

  const leads = [
    ...[...new Set([...named, ...path, process.execPath])].flatMap(linkAndTarget),
    ...[...new Set(path.map(realPath))].flatMap(linksIn),
    ...libraries(),
  ];
  const isUsed = (place: string): boolean => leads.some((lead) => lead === place || lead.startsWith(`${place}/`));
  return { used: places.filter(isUsed), unused: places.filter((place) => !isUsed(place)) };
}

/** A virtual environment's interpreter is a link that leads out of it. */
function linkAndTarget(path: string): string[] {
  return [join(realPath(dirname(path)), basename(path)), realPath(path)];
}

/** A link is left out, since what it leads to has rules of its own. */
function placesIn(folder: string): string[] {
  const real = realPath(folder);
  return entriesOf(real).flatMap((entry) => (entry.isSymbolicLink() ? [] : join(real, entry.name)));
}

/** The system's folders hold hundreds, which no job can change. */
const systemLinks = new Map<string, string[]>();

function linksIn(folder: string): string[] {
  const targets =
    systemLinks.get(folder) ??
    entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? realPath(join(folder, entry.name)) : []));
  if (SYSTEM_PROGRAMS.test(folder)) systemLinks.set(folder, targets);
  return targets;
}

function libraries(): string[] {
  return (
    unlessMissing(() => readFileSync('/etc/ld.so.cache', 'latin1'))?.match(/(?<=\0)\/(?!usr\/|lib\w*\/)[^\0]+/g) ?? []
  );
}
