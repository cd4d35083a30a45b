import type { Reason } from '../base/outcome.ts';

/** What one kind of evidence says of a candidate. */
export interface Ruling {
  /** Faults that the worker can mend: exit 14. */
  rejects?: Reason[];
  /** What a person must consent to: exit 15. */
  holds?: Reason[];
  /** What was shown, or could not be measured. They decide nothing. */
  notes?: string[];
}

export function when(condition: unknown, code: string, message: string): Reason[] {
  return condition ? [{ code, message }] : [];
}

const MOST_NAMED = 5;

/** A few names for one line of a report. */
export function someOf(names: string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return names.slice(0, MOST_NAMED).join(', ') + more;
}
