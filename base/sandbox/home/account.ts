import { readFileSync } from 'node:fs';
import { unlessMissing } from '../../files.ts';

export const ACCOUNTS = '/etc/passwd';

/** The list of accounts, with `home` as ours. Java and others ask this for the home folder, rather than `HOME`. */
export function accountsWith(home: string): string | undefined {
  const own = new RegExp(`^([^:\\n]*:[^:\\n]*:${process.getuid?.()}:[^:\\n]*:[^:\\n]*:)[^:\\n]*`, 'gm');
  return unlessMissing(() => readFileSync(ACCOUNTS, 'utf8'))?.replace(own, (_, start: string) => start + home);
}
