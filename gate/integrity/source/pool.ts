import { groupBy } from '../lists.ts';
import type { Essentials } from './essentials.ts';
import { lostFromTest, MOST_CANDIDATES } from './losses.ts';
import type { Test } from './outline.ts';
import type { TestFile } from './test-file.ts';

/** Whether a runner that collected tests at one path collects them at the other. */
export type StaysCollected = (from: string, to: string) => boolean;

interface Placed {
  test: Test;
  file: TestFile;
}

/** The new tests that no old one has claimed yet. */
export class Pool {
  readonly #taken = new Set<Placed>();
  readonly #byName: Map<string, Placed[]>;
  readonly #byFact: Map<string, Placed[]>;
  readonly #staysCollected: StaysCollected;

  constructor(files: TestFile[], staysCollected: StaysCollected) {
    const all = files.flatMap((file) => file.tests.map((test) => ({ test, file })));
    this.#byName = groupBy(all, ({ test }) => test.name);
    this.#staysCollected = staysCollected;
    this.#byFact = groupBy(all, ({ test }) => test.facts.map(({ key }) => key));
  }

  takeUnmoved(old: Placed, essential: Essentials): Placed | undefined {
    const namesakes = this.#namesakes(old).filter(({ file }) => file.path === old.file.path);
    return this.#take(old, namesakes, essential);
  }

  takeIntact(old: Placed, essential: Essentials): Placed | undefined {
    const sharing = old.test.facts.map(({ key }) => this.#byFact.get(key) ?? []).filter(({ length }) => length > 0);
    const rarest = sharing.sort((a, b) => a.length - b.length)[0] ?? [];
    return this.#take(old, [...this.#namesakes(old), ...rarest], essential);
  }

  takeNamesake(old: Placed): Placed | undefined {
    return this.#take(old, this.#namesakes(old));
  }

  /** Where a test of this name now is, though no runner would find it. */
  strayPath(old: Placed): string | undefined {
    return this.#namesakes(old).find((placed) => !this.#taken.has(placed))?.file.path;
  }

  #namesakes({ test }: Placed): Placed[] {
    return this.#byName.get(test.name) ?? [];
  }

  /** Takes the first candidate that still runs, and that keeps what is `essential`, if that is given. */
  #take(old: Placed, candidates: Placed[], essential?: Essentials): Placed | undefined {
    const fits = ({ test }: Placed): boolean => !essential || lostFromTest(old.test, test, essential).length === 0;
    const free = candidates.filter((each) => !this.#taken.has(each)).slice(0, MOST_CANDIDATES);
    const found = free.find((each) => this.#staysCollected(old.file.path, each.file.path) && fits(each));
    if (found) this.#taken.add(found);
    return found;
  }
}
