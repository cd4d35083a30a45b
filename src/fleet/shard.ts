import { usageError } from '../../base/outcome.ts';
import { MOST_LANES } from './schema.ts';

export interface Shard {
  index: number;
  count: number;
}

export function parseShard(text = '1/1'): Shard {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MOST_LANES) return { index, count };
  throw usageError('bad_shard', `--shard ${text} is not I/N, with I from 1 to N and N at most ${MOST_LANES}.`);
}

/** Lanes are dealt out in turn, so every machine works out the same split from the same file and base. */
export function shareOf<T>(lanes: T[], { index, count }: Shard): T[] {
  return lanes.filter((_, at) => at % count === index - 1);
}
