import { braceExpand } from 'minimatch';
import { Globs } from '../../base/globs.ts';
import { countBelow, GRAM_LENGTH, GramIndex } from '../../gate/grounding/gram-index.ts';

/** Many paths, for many patterns. Each pattern is tried only on the paths that have the rarest of its fixed parts. */
export class PathIndex {
  readonly #paths: string[];
  /** Where each path starts in the text of all, and where the last one ends. */
  readonly #starts = [0];
  #grams?: GramIndex;

  constructor(paths: string[]) {
    this.#paths = paths;
  }

  /** In the order in which they were given. */
  matching(patterns: string[]): string[] {
    const globs = new Globs(patterns);
    const readings = patterns.flatMap((pattern) => [pattern, ...braceExpand(pattern)]);
    const numbers = new Set([...new Set(readings)].flatMap((reading) => this.#candidates(reading)));
    return [...numbers]
      .sort((a, b) => a - b)
      .map((number) => this.#paths[number] ?? '')
      .filter((path) => globs.matches(path));
  }

  #candidates(pattern: string): number[] {
    const grams = this.#index();
    const [part] = fixedParts(pattern).sort((a, b) => grams.atMost(a) - grams.atMost(b));
    if (part === undefined) return [...this.#paths.keys()];
    const numbers: number[] = [];
    for (let at = grams.find(part, 0, Infinity); at >= 0; ) {
      const next = countBelow(this.#starts, at + 1);
      numbers.push(next - 1);
      at = grams.find(part, this.#starts[next] ?? Infinity, Infinity);
    }
    return numbers;
  }

  #index(): GramIndex {
    if (this.#grams) return this.#grams;
    for (const path of this.#paths) this.#starts.push((this.#starts.at(-1) ?? 0) + path.length + 2);
    this.#grams = new GramIndex(this.#paths.map((path) => `/${path}/`).join(''));
    return this.#grams;
  }
}

/** Text that every match has, once it is put between slashes. What is in brackets may be anything. */
function fixedParts(pattern: string): string[] {
  return pattern
    .replace(/[!+@]?[[(].*[\])]/s, '*')
    .split('/')
    .flatMap((name) => `/${name}/`.split(/[*?\\]/))
    .filter((part) => part.length >= GRAM_LENGTH);
}
