import parseDuration from 'parse-duration';
import { usageError } from '../base/outcome.ts';

const DAY_MS = 24 * 3_600_000;
/** Node's timers go no further. */
const LONGEST_WAIT_DAYS = 24;
const FORM = /^(\d+(\.\d+)? ?(ms|s|m|h|d|w|sec|min|seconds?|minutes?|hours?|days?|weeks?) ?)+$/i;

/** Milliseconds for `90s`, `30m` or `1h30m`, or `undefined`. A bare number is refused: its unit would be a guess. */
export function durationOf(text: string, mostDays = LONGEST_WAIT_DAYS): number | undefined {
  const duration = FORM.test(text) && parseDuration(text);
  return duration && duration <= mostDays * DAY_MS ? Math.ceil(duration) : undefined;
}

export function durationRule(mostDays = LONGEST_WAIT_DAYS): string {
  return `Give a time with its unit, such as 90s, 30m or 2h, above zero and up to ${mostDays}d`;
}

export function milliseconds(text: string, mostDays = LONGEST_WAIT_DAYS): number {
  const duration = durationOf(text, mostDays);
  if (duration === undefined)
    throw usageError('bad_duration', `Cannot use "${text}" as a time. ${durationRule(mostDays)}.`);
  return duration;
}
