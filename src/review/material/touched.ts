import { posix } from 'node:path';
import type { LineRange } from '../../../gate/grounding/index.ts';
import { type Definition, definitionsIn } from '../target/definitions.ts';
import { type Document, linesOf, overlaps } from './document.ts';

/** What the lines under review belong to, in one file. */
export interface Touched {
  /** The names by which other code depends on those lines, as they are now and as they were. */
  names: string[];
  /** The lines themselves, and the whole of each function that holds them. */
  scope: LineRange[];
}

export const NAME = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
/** A constant, field or setting, which the grammars do not count as a definition. */
const BINDING =
  /^\s*(?:(?:export|pub|public|static|final|readonly|const|var|let|#define)\s+)*(?:self\.|this\.)?["']?([\w$]{3,})["']?\??\s*[:=]/;
/** These are called by their owner's name. */
const CONSTRUCTORS = ['constructor', '__init__', '__new__', 'initialize', '__construct'];

export async function touchedBy(document: Document): Promise<Touched> {
  const { path, kind, renamedFrom, now = '', before = '', ranges, hunks } = document;
  const removed = hunks.flatMap(({ oldStart, oldCount }): LineRange[] =>
    oldCount > 0 ? [[oldStart, oldStart + oldCount - 1]] : [],
  );
  const gaps = hunks.flatMap(({ newStart, newCount }): LineRange[] =>
    newCount === 0 ? [[newStart, newStart - 1]] : [],
  );
  const [current, old] = [
    await sideOf(path, now, [...ranges, ...gaps]),
    await sideOf(renamedFrom ?? path, before, removed),
  ];
  const gone = renamedFrom ?? (kind === 'deleted' ? path : undefined);
  const names = [...(gone ? [posix.parse(gone).name] : []), ...old.names, ...current.names];
  return { names: [...new Set(names)], scope: [...ranges, ...current.scope] };
}

async function sideOf(path: string, text: string, ranges: LineRange[]): Promise<Touched> {
  if (ranges.length === 0) return { names: [], scope: [] };
  const definitions = await definitionsIn(path, text);
  const isOwner = ({ names }: Definition, at: number): boolean =>
    (definitions[at + 1]?.names.length ?? 0) > names.length;
  const members = definitions.filter((each, at) => overlaps(each.range, ranges) && !isOwner(each, at));
  const scope = members.map(({ range }) => range);
  const lines = linesOf(text);
  const loose = ranges
    .flatMap(([first, last]) => lines.slice(first - 1, last).map((code, at) => ({ code, line: first + at })))
    .filter(({ line }) => !overlaps([line, line], scope));
  const owners = definitions.filter(({ range }) => loose.some(({ line }) => overlaps([line, line], [range])));
  const names = [...members, ...owners].flatMap((each) =>
    each.names.filter((name) => !CONSTRUCTORS.includes(name)).slice(-1),
  );
  return { names: [...names, ...loose.flatMap(({ code }) => BINDING.exec(code)?.[1] ?? [])], scope };
}
