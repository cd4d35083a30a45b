import { groupBy } from '../integrity/lists.ts';
import { WHOLE_FILE } from '../results/recording.ts';
import type { TestResult } from '../results/report.ts';

/** A test as reports name it. */
export interface NamedTest {
  name: string;
  file?: string;
  message?: string;
}

const ADDRESS = /\b0x[0-9a-f]{4,}\b/gi;
const LINE_NUMBER = /(?<=\bline |\.[a-z]{1,4}:)\d+(?::\d+)?/g;
/** What differs between two runs that fail for the same cause. */
const INCIDENTAL = new RegExp(
  [
    /\n +at .*|\b\d+(?:\.\d+)? ?m?s\b|\/tmp\/[^\s'"]+/, // The stack, durations and temporary files
    /(?<=goroutine |' \(|localhost:|127\.0\.0\.1:)\d+/,
    /\b[\da-f]{8}-[\da-f]{4}-[47][\da-f]{3}-[\da-f]{4}-[\da-f]{12}\b/, // A random UUID
    /(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d\.(?!0+(?!\d))\d+/, // The clock. A time that a test chose has no fraction.
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const steady = (text: string): string => text.replace(ADDRESS, '0x').replace(LINE_NUMBER, '0');

/** Equal for one test in two runs, wherever its lines have moved. */
export function keyOf({ name, file = '' }: NamedTest): string {
  return `${file}\0${steady(name)}`;
}

export function failsAlike(one: TestResult, other: TestResult): boolean {
  const cause = ({ message = '' }: TestResult): string => steady(message).replace(INCIDENTAL, '');
  return one.failure === other.failure && cause(one) === cause(other);
}

export function ran({ status, failure }: TestResult): boolean {
  return status !== 'skipped' && failure !== 'load';
}

export function failed({ status }: TestResult): boolean {
  return status === 'failed';
}

export function ownTitle({ name }: NamedTest): string {
  return name.split(' > ').at(-1) ?? name;
}

/** Titles are sentences, so within ours they need quotes. */
export function titled({ name, file }: NamedTest): string {
  return name === WHOLE_FILE && file ? `the tests in ${file}` : `"${name}"`;
}

export function named({ name, file }: NamedTest): NamedTest {
  return { name, file };
}

/** Pairs old items with new ones, by one likeness after another. What finds no partner is left over. */
export class Pairing<T> {
  readonly pairs: [old: T, now: T][] = [];
  old: T[];
  now: T[];

  constructor(old: T[], now: T[]) {
    this.old = old;
    this.now = now;
  }

  /** Items with equal keys pair in order. One without a key sits this round out. */
  by(oldKey: (item: T) => string | undefined, newKey = oldKey): this {
    if (this.old.length === 0 || this.now.length === 0) return this;
    const waiting = groupBy(this.now.toReversed(), (item) => newKey(item) ?? '');
    waiting.delete('');
    const taken = new Set<T>();
    this.old = this.old.filter((item) => {
      const partner = waiting.get(oldKey(item) ?? '')?.pop();
      if (partner === undefined) return true;
      this.pairs.push([item, partner]);
      taken.add(partner);
      return false;
    });
    this.now = this.now.filter((item) => !taken.has(item));
    return this;
  }
}
