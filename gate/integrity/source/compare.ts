import type { Reason } from '../../outcome.ts';
import { listed } from '../messages.ts';
import { isConftest } from '../roles.ts';
import { explain, explainHazard, explainRemovedHook } from './explain.ts';
import type { Growth } from './growth.ts';
import type { Hazard } from './hazards.ts';
import { groupBy, type Loss, lostFacts, lostFromTest } from './losses.ts';
import type { Fact, Test } from './outline.ts';
import { Pool, type StaysCollected } from './pool.ts';
import { essentials, sameCode, type TestFile } from './test-file.ts';

export interface Versions {
  before?: TestFile | undefined;
  after?: TestFile | undefined;
}

const MOST_SHOWN = 8;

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
  // Even a file that proves nothing by itself, such as `__init__.py`, may be what makes a runner find the others.
  const isMoved = () =>
    files.some(({ after }) => after && sameCode(old, after) && staysCollected(old.path, after.path));
  if (homes.length === 0 && adopted.length === 0 && (losses.length > 0 || !isMoved())) {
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

function hazardHolds(files: Versions[]): Reason[] {
  const without = (file: TestFile, others: (TestFile | undefined)[]): Hazard[] => {
    const known = new Set(others.flatMap((other) => other?.hazards.map(({ key }) => key) ?? []));
    return file.hazards.filter(({ key }) => !known.has(key)).slice(0, MOST_SHOWN);
  };
  const deleted = files.flatMap(({ before, after }) => (after ? [] : [before]));
  const created = files.flatMap(({ before, after }) => (before ? [] : [after]));
  return files.flatMap(({ before, after }) => {
    const added = after ? without(after, before ? [before] : deleted).map((each) => explainHazard(each, after)) : [];
    if (added.length > 0 || !before || !isConftest(before.path)) return added;
    return without(before, after ? [after] : created).map((each) => explainRemovedHook(each, before));
  });
}
