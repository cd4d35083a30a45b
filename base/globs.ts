import { Minimatch } from 'minimatch';
import { isWithin } from './files.ts';
import { usageError } from './outcome.ts';

const OPTIONS = { dot: true, nonegate: true, nocomment: true, platform: 'linux' } as const;
const LONGEST_PATTERN = 1024;

/**
 * Path patterns, relative to the repository root. A pattern covers what it matches as a glob and what it names
 * literally, and everything below a folder that it names.
 */
export class Globs {
  readonly #literals: string[];
  readonly #globs: Minimatch[];

  constructor(patterns: readonly string[]) {
    const cleaned = patterns.map(clean);
    this.#literals = cleaned.map(({ glob }) => glob.replace(/(^|\/)\*\*$/, ''));
    this.#globs = cleaned.flatMap(({ glob, folder }) => {
      // The literal says all, and most patterns are of this kind.
      if (!/[*?[{(\\]/.test(glob.replace(/\/\*\*$/, ''))) return [];
      // `src/*` stays in one folder, whereas `**/fixtures` and `packages/*/test` end by naming one.
      const namesFolder = folder || !/[*?[]/.test(glob.slice(glob.lastIndexOf('/') + 1));
      const forms = [...(folder ? [] : [glob]), ...(namesFolder ? [`${glob}/**`] : [])];
      // Brackets are as often a folder's name, as in `app/[id]/*.ts`, as a class of characters.
      return [...new Set(forms.flatMap((form) => [form, form.replace(/[[\]]/g, '\\$&')]))]
        .map((form) => new Minimatch(form, OPTIONS))
        .filter((form) => form.set.length > 0);
    });
  }

  get isEmpty(): boolean {
    return this.#literals.length === 0;
  }

  matches(path: string): boolean {
    return this.#names(path) || this.#globs.some((glob) => glob.match(path));
  }

  /** Whether everything below `folder` matches, so that it need not be listed. */
  coversFolder(folder: string): boolean {
    return this.#names(folder) || this.#globs.some((glob) => glob.pattern.endsWith('/**') && glob.match(`${folder}/`));
  }

  #names(path: string): boolean {
    return this.#literals.some((literal) => literal === '' || isWithin(literal, path));
  }
}

function clean(pattern: string): { glob: string; folder: boolean } {
  const segments = pattern.split('/').filter((segment) => segment !== '' && segment !== '.');
  if (pattern === '' || pattern.length > LONGEST_PATTERN || pattern.startsWith('/') || segments.includes('..')) {
    const rule = `a pattern is 1 to ${LONGEST_PATTERN} characters, relative to the repository root, without ".."`;
    throw usageError('bad_pattern', `Cannot use the pattern "${pattern.slice(0, 80)}": ${rule}.`);
  }
  return { glob: segments.join('/') || '**', folder: pattern.endsWith('/') };
}
