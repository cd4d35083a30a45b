import { groupBy } from '../integrity/lists.ts';
import type { Kind } from './languages/language.ts';
import type { Spot } from './spots.ts';

/** From the subtlest. A test that catches an early one on a line would mostly catch the later ones too. */
const SUBTLETY: Kind[] = [
  'boundary',
  'operator',
  'result',
  'always',
  'never',
  'optional',
  'omission',
  'effect',
  'throw',
  'value',
  'field',
];
const MOST_FOR_A_LINE = 5;

export const isProbe = ({ kind }: Spot): boolean => SUBTLETY.includes(kind);

/** A few probes for each line. Every line gets its first before any gets its second, so that a short time goes far. */
export function chooseProbes(spots: Spot[]): Spot[] {
  const lines = [...groupBy(spots.filter(isProbe), ({ path, line }) => `${line} ${path}`).values()];
  return interleave(lines.map(forOneLine));
}

export function interleave<T>(lists: T[][]): T[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

function forOneLine(spots: Spot[]): Spot[] {
  const rank = ({ kind }: Spot): number => SUBTLETY.indexOf(kind);
  const hasOperator = spots.some(({ kind }) => kind === 'operator');
  const isImplied = ({ kind }: Spot): boolean => hasOperator && (kind === 'value' || kind === 'field');
  return spots
    .filter((spot) => !isImplied(spot))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_FOR_A_LINE);
}
