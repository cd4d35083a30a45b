import type { Reason } from '../../../base/outcome.ts';
import { listed } from '../messages.ts';
import { isConftest } from '../roles.ts';
import { type Essentials, essentials } from './essentials.ts';
import { explainHazard, explainLosses, explainRemovedHook, MOST_SHOWN } from './explain.ts';
import type { Hazard } from './hazards.ts';
import { newInputsOfSetup } from './inputs.ts';
import { altered, type Loss, lostFacts, lostFromTest } from './losses.ts';
import type { Test } from './outline.ts';
import { Pool, type StaysCollected } from './pool.ts';
import { sameCode, type TestFile } from './test-file.ts';

export interface Versions {
  before?: TestFile | undefined;
  after?: TestFile | undefined;
}

/** Looks for every old test among the new ones, in whichever file, and holds what is missing or weaker. */
export function compareTests(files: Versions[], staysCollected: StaysCollected): Reason[] {
  const news = files.flatMap(({ after }) => after ?? []);
  const pool = new Pool(news, staysCollected);
  const olds = files.flatMap(({ before, after }) => (before ? [{ before, after, essential: essentials(before) }] : []));
  // Tests that stayed put are paired first, so that none of them stands in for one that was deleted.
  const unsettled = olds.map(({ before, essential }) =>
    before.tests.filter((test) => !pool.takeUnmoved({ test, file: before }, essential)),
  );
  const gainsChecks = checksIn(news) > checksIn(olds.map(({ before }) => before));
  const holds = olds.flatMap(({ before, after, essential }, index) => {
    const homes = new Set(after ? [after] : []);
    const lost = (unsettled[index] ?? []).filter((test) => {
      const heir = pool.takeIntact({ test, file: before }, essential);
      if (heir) homes.add(heir.file);
      return !heir;
    });
    const reasons = testHolds(lost, before, pool, essential);
    if (reasons.length > 0) return reasons;
    const shared = sharedHolds(before, [...homes], files, essential, staysCollected);
    // Setup may grow for the sake of new tests, in whichever file.
    if (shared.length > 0 || gainsChecks || !after) return shared;
    const inputs = newInputsOfSetup(before.shared, after.shared, essential);
    return explainLosses(
      inputs.map((fact) => ({ loss: altered(fact), now: after })),
      before,
    );
  });
  return [...holds, ...hazardHolds(files)];
}

function checksIn(files: TestFile[]): number {
  const tests = files.flatMap((file) => file.tests);
  return tests.length + tests.flatMap(({ facts }) => facts).filter(({ kind }) => kind === 'assertion').length;
}

function testHolds(lost: Test[], file: TestFile, pool: Pool, essential: Essentials): Reason[] {
  const deleted: Test[] = [];
  const found = lost.flatMap((test) => {
    const heir = pool.takeNamesake({ test, file });
    if (!heir) deleted.push(test);
    return heir
      ? lostFromTest(test, heir.test, essential).map((loss) => ({ loss, test: test.name, now: heir.file }))
      : [];
  });
  const reasons = explainLosses(found, file);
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
  essential: Essentials,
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
  return explainLosses(
    losses.map((loss) => ({ loss, now: fileOf(loss) ?? old })),
    old,
  );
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
