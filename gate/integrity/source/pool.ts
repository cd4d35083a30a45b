import type { Growth } from './growth.ts';
import { groupBy, lostFromTest } from './losses.ts';
import type { Fact, Test } from './outline.ts';
import type { TestFile } from './test-file.ts';

/** Whether a runner that collected tests at one path collects them at the other. */
export type StaysCollected = (from: string, to: string) => boolean;

interface Placed {
  test: Test;
  file: TestFile;
}

const MOST_CANDIDATES = 50;

/** The new tests that no old one has claimed yet. */
export class Pool {
  readonly #taken = new Set<Placed>();
  readonly #byName: Map<string, Placed[]>;
  readonly #byFact = new Map<string, Placed[]>();
  readonly #staysCollected: StaysCollected;

  constructor(files: TestFile[], staysCollected: StaysCollected) {
    const all = files.flatMap((file) => file.tests.map((test) => ({ test, file })));
    this.#byName = groupBy(all, ({ test }) => test.name);
    this.#staysCollected = staysCollected;
    for (const placed of all) {
      for (const { key } of placed.test.facts) this.#byFact.get(key)?.push(placed) ?? this.#byFact.set(key, [placed]);
    }
  }

  takeUnmoved(old: Placed, essential: Map<Fact, Growth>): Placed | undefined {
    const namesakes = this.#namesakes(old).filter(({ file }) => file.path === old.file.path);
    return this.#take(old, namesakes, ({ test }) => lostFromTest(old.test, test, essential).length === 0);
  }

  takeIntact(old: Placed, essential: Map<Fact, Growth>): Placed | undefined {
    const sharing = old.test.facts
      .flatMap(({ key }) => [this.#byFact.get(key) ?? []])
      .filter(({ length }) => length > 0);
    const rarest = sharing.sort((a, b) => a.length - b.length)[0] ?? [];
    return this.#take(
      old,
      [...this.#namesakes(old), ...rarest],
      ({ test }) => lostFromTest(old.test, test, essential).length === 0,
    );
  }

  takeNamesake(old: Placed): Placed | undefined {
    return this.#take(old, this.#namesakes(old), () => true);
  }

  /** Where a test of this name now is, though no runner would find it. */
  strayPath(old: Placed): string | undefined {
    return this.#namesakes(old).find((placed) => !this.#taken.has(placed))?.file.path;
  }

  #namesakes({ test }: Placed): Placed[] {
    return this.#byName.get(test.name) ?? [];
  }

  #take(old: Placed, candidates: Placed[], fits: (candidate: Placed) => boolean): Placed | undefined {
    const free = candidates.filter((each) => !this.#taken.has(each)).slice(0, MOST_CANDIDATES);
    const found = free.find((each) => this.#staysCollected(old.file.path, each.file.path) && fits(each));
    if (found) this.#taken.add(found);
    return found;
  }
}
