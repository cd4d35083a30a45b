import parseDuration from 'parse-duration';
import { usageError } from '../gate/index.ts';

const LONGEST_MS = 24 * 24 * 3_600_000;

/** Milliseconds for `90s`, `30m` or `1h30m`, or `undefined`. A bare number is refused: its unit would be a guess. */
export function durationOf(text: string): number | undefined {
  const duration =
    /^(\d+(\.\d+)? ?(ms|s|m|h|d|sec|min|seconds?|minutes?|hours?|days?) ?)+$/i.test(text) && parseDuration(text);
  return duration && duration <= LONGEST_MS ? Math.ceil(duration) : undefined;
}

export const DURATION_RULE = 'Give a time with its unit, such as 90s, 30m or 2h, above zero and up to 24d';

export function milliseconds(text: string): number {
  const duration = durationOf(text);
  if (duration === undefined) throw usageError('bad_duration', `Cannot use "${text}" as a time. ${DURATION_RULE}.`);
  return duration;
}
