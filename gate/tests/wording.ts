import type { Reason } from '../../base/outcome.ts';
import { someOf } from '../ruling.ts';
import { type NamedTest, titled } from './identity.ts';

/** More failures than a person or a worker would read. */
export const MOST_REASONS = 50;

export function about({ file }: NamedTest, code: string, message: string): Reason {
  // Go and Cargo name a folder, and the root's says nothing.
  return { code, path: file === '.' ? undefined : file, message };
}

export function ownWords({ message }: NamedTest): string {
  return message ? `\n${message}` : '';
}

export function namesOf(tests: NamedTest[]): string {
  return someOf(tests.map(titled));
}
