import { REDACTED } from '../../../base/secrets/index.ts';
import { groupBy } from '../../../gate/integrity/lists.ts';
import type { Difference } from './compare.ts';

/** Each secret of a source, by the mark that agy sees in its place. */
export type Secrets = Record<string, string>;

const MARK = /\[REDACTED(?:-\d+)?\]/g;

/** Gives each distinct secret a mark that the text does not have already, and notes it in `secrets`. */
export function marker(text: string, secrets: Secrets): (secret: string) => string {
  const taken = new Set(text.match(MARK));
  const marks = new Map<string, string>();
  let number = 0;
  const unused = (): string => {
    const mark = ++number === 1 ? REDACTED : `[REDACTED-${number}]`;
    return taken.has(mark) ? unused() : mark;
  };
  return (secret) => {
    const mark = marks.get(secret) ?? unused();
    marks.set(secret, mark);
    secrets[mark] = secret;
    return mark;
  };
}

/** A model that obeys its text could move a mark into an address, so none is replaced if a link or tag has changed. */
export function withSecrets(
  { source, translation }: { source: string; translation: string },
  secrets: Secrets,
  differences: Difference[],
): { text: string; lacking: Difference[] } {
  const isSafe = !differences.some(({ kind }) => kind === 'url' || kind === 'tag');
  const [before, after] = [source, translation].map((text) => groupBy([...text.matchAll(MARK)], ([mark]) => mark));
  const isRestored = (mark: string): boolean => isSafe && before?.get(mark)?.length === after?.get(mark)?.length;
  return {
    text: translation.replace(MARK, (mark) => (isRestored(mark) && secrets[mark]) || mark),
    lacking: Object.keys(secrets)
      .filter((mark) => !isRestored(mark))
      .map((mark) => ({
        kind: 'secret',
        line: source.slice(0, source.indexOf(mark)).split('\n').length,
        message: `The secret that was sent as ${mark} is not put back, because that mark, a link or a tag has changed.`,
      })),
  };
}
