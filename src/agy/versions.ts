import coerce from 'semver/functions/coerce.js';
import lessThan from 'semver/functions/lt.js';

/** The last release whose behaviour is on public record. Later ones are assumed to behave like it. */
export const NEWEST_KNOWN_VERSION = '1.5.14';

export const UNKNOWN_VERSION = 'unknown';

/** The first release with each feature that we rely on. */
export const SINCE = {
  framedInput: '1.1.15',
  settingsFlag: '1.4.10',
  customAgents: '1.4.12',
  fileToken: '1.5.18',
} as const;

/** A version that cannot be read is taken for a new one. */
export function supports(version: string, feature: keyof typeof SINCE): boolean {
  const known = coerce(version);
  return !known || !lessThan(known, SINCE[feature]);
}
