import { byPath } from '../../base/git/change.ts';
import { someOf } from '../ruling.ts';
import type { Gap, Line } from './evidence.ts';

export const placeOf = ({ path, line }: Line): string => `${path}:${line}`;

export function gapAt(lines: Line[], why: string): Gap[] {
  return lines.length > 0 ? [{ what: someOf(distinct(lines).map(placeOf)), why }] : [];
}

export function inOrder<T extends Line>(lines: T[]): T[] {
  return lines.toSorted((a, b) => byPath(a, b) || a.line - b.line);
}

export function distinct(lines: Line[]): Line[] {
  return [...new Map(inOrder(lines).map(({ path, line }) => [placeOf({ path, line }), { path, line }])).values()];
}
