import type { Reason } from '../../outcome.ts';
import { beforeAndAfter, excerpt, listed } from '../messages.ts';
import type { Growth } from './growth.ts';
import { groupBy, type Loss, lostFacts, lostFromTest } from './losses.ts';
import type { Fact, Test } from './outline.ts';
import { essentials, type TestFile } from './test-file.ts';
import type { Statement } from './tree.ts';

export interface Versions {
  before?: TestFile | undefined;
  after?: TestFile | undefined;
}

/** Whether a runner that collected tests at one path collects them at the other. */
export type StaysCollected = (from: string, to: string) => boolean;

interface Placed {
  test: Test;
  file: TestFile;
}

const MOST_SHOWN = 8;
const MOST_CANDIDATES = 50;

/** Looks for every old test among the new ones, in whichever file, and holds what is missing or weaker. */
export function compareTests(files: Versions[], staysCollected: StaysCollected): Reason[] {
  const news = files.flatMap(({ after }) => after ?? []);
  const pool = new Pool(news, staysCollected);
  const olds = files.flatMap(({ before, after }) => (before ? [{ before, after, essential: essentials(before) }] : []));
  // Tests that stayed put are paired first, so that none of them stands in for one that was deleted.
  const unsettled = olds.map(({ before, essential }) =>
    before.tests.filter((test) => !pool.takeUnmoved({ test, file: before }, essential)),
  );
  const holds = olds.flatMap(({ before, after, essential }, index) => {
    const homes = new Set(after ? [after] : []);
    const lost = (unsettled[index] ?? []).filter((test) => {
      const heir = pool.takeIntact({ test, file: before }, essential);
      if (heir) homes.add(heir.file);
      return !heir;
    });
    const reasons = testHolds(lost, before, pool, essential);
    return reasons.length > 0 ? reasons : sharedHolds(before, [...homes], files, essential, staysCollected);
  });
  return [...holds, ...hazardHolds(files)];
}

/** The new tests that no old one has claimed yet. */
class Pool {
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

function testHolds(lost: Test[], file: TestFile, pool: Pool, essential: Map<Fact, Growth>): Reason[] {
  const deleted: Test[] = [];
  const found = lost.flatMap((test) => {
    const heir = pool.takeNamesake({ test, file });
    if (!heir) deleted.push(test);
    return heir ? lostFromTest(test, heir.test, essential).map((loss) => ({ loss, test, now: heir.file })) : [];
  });
  const byCause = groupBy(found, ({ loss, now }) =>
    loss.kind === 'changed' ? `was ${loss.old.at.start}` : `${now.path} ${loss.by.start}`,
  );
  const reasons = [...byCause.values()].slice(0, MOST_SHOWN).flatMap((group) => {
    const names = [...new Set(group.map(({ test }) => test.name))];
    return group.slice(0, 1).map(({ loss, now }) => explain(loss, file, now, names));
  });
  const [first] = deleted;
  if (!first) return reasons;
  const stray = pool.strayPath({ test: first, file });
  const fate = stray
    ? `moved to ${stray}, where the runner may not collect them`
    : 'deleted, or renamed so that they no longer run';
  const message = `${deleted.length} of ${file.tests.length} tests ${fate}:\n${listed(deleted.map(({ name }) => name))}`;
  return [{ code: 'test_deleted', path: file.path, message }, ...reasons];
}

/** Helpers, tables and plain scripts must survive in the file, where its tests went, or in a file that took them over. */
function sharedHolds(
  old: TestFile,
  homes: TestFile[],
  files: Versions[],
  essential: Map<Fact, Growth>,
  staysCollected: StaysCollected,
): Reason[] {
  const owners = new Set(homes.flatMap(({ shared }) => shared.map(({ owner }) => owner)));
  const left = new Set(old.shared.map(({ owner }) => owner).filter((owner) => !owners.has(owner)));
  const adopted = files.flatMap(({ before, after }) => {
    if (!after || homes.includes(after) || left.size === 0) return [];
    const had = new Set(before?.shared.map(({ key }) => key));
    const mayTake = (owner?: string): boolean =>
      left.has(owner) && (owner !== undefined || staysCollected(old.path, after.path));
    return after.shared
      .filter(({ owner, key }) => mayTake(owner) && !had.has(key))
      .map((fact) => ({ fact, file: after }));
  });
  const placed = [...homes.flatMap((file) => file.shared.map((fact) => ({ fact, file }))), ...adopted];
  const losses = lostFacts(
    old.shared,
    placed.map(({ fact }) => fact),
    essential,
  );
  if (losses.length > 0 && homes.length === 0 && adopted.length === 0) {
    return [
      { code: 'test_deleted', path: old.path, message: 'This file was deleted, or moved to where it no longer runs.' },
    ];
  }
  const fileOf = (loss: Loss): TestFile | undefined =>
    placed.find(({ fact }) => (loss.kind === 'changed' ? fact === loss.now : fact.key === loss.old?.key))?.file ??
    homes[0];
  const distinct = groupBy(losses, (loss) => String(loss.kind === 'changed' ? -loss.old.at.start : loss.by.start));
  return [...distinct.values()]
    .slice(0, MOST_SHOWN)
    .flatMap((group) => group.slice(0, 1).map((loss) => explain(loss, old, fileOf(loss) ?? old, [])));
}

function explain(loss: Loss, old: TestFile, now: TestFile, tests: string[]): Reason {
  const { path } = old;
  const subject =
    tests.length > 1 ? `${tests.length} tests` : tests.map((name) => `"${excerpt(name)}"`).join() || 'shared test code';
  const others = tests.length > 1 ? `\n${listed(tests)}` : '';
  if (loss.kind === 'changed') {
    const what = { assertion: 'An assertion', cases: 'A case', declaration: 'A value', step: 'A step' }[loss.old.kind];
    const change = beforeAndAfter(sourceOf(old, loss.old.at), loss.now ? sourceOf(now, loss.now.at) : '');
    return { code: 'assertion_changed', path, message: `${what} of ${subject} was removed or rewritten:\n${change}` };
  }
  const cause = `line ${lineOf(now, loss.by)}${now.path === path ? '' : ` of ${now.path}`}`;
  const code = `+ ${excerpt(sourceOf(now, loss.by).split('\n')[0] ?? '')}`;
  return loss.kind === 'disabled'
    ? {
        code: 'test_disabled',
        path,
        message: `The code at ${cause} can keep ${subject} from running or from failing:\n${code}${others}`,
      }
    : {
        code: 'assertion_changed',
        path,
        message: `The code at ${cause} replaces a name used by ${subject}:\n${code}${others}`,
      };
}

function hazardHolds(files: Versions[]): Reason[] {
  const keysOf = (file?: TestFile): string[] => file?.hazards.map(({ key }) => key) ?? [];
  const moved = files.flatMap(({ before, after }) => (after ? [] : keysOf(before)));
  return files.flatMap(({ before, after }) => {
    const known = new Set(before ? keysOf(before) : moved);
    const fresh = after?.hazards.filter(({ key }) => !known.has(key)).slice(0, MOST_SHOWN) ?? [];
    return fresh.flatMap(({ effect, at }) =>
      after
        ? [
            {
              code: 'test_disabled',
              path: after.path,
              message: `The code at line ${lineOf(after, at)} ${effect}:\n${beforeAndAfter('', sourceOf(after, at))}`,
            },
          ]
        : [],
    );
  });
}

function sourceOf({ text }: TestFile, { start, end }: Statement): string {
  return text.slice(start, end);
}

function lineOf({ text }: TestFile, { start }: Statement): number {
  return text.slice(0, start).split('\n').length;
}
