import type { Change } from '../../base/git/change.ts';
import { mayBeAsStrong, withInlineTests } from '../integrity/declared.ts';
import type { Hold, Integrity } from '../integrity/index.ts';
import { belongsToTests } from '../integrity/roles.ts';
import type { TestResult } from '../results/report.ts';
import { type Declaration, declarationFinder } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import type { Source } from './instrument.ts';
import { Lab } from './lab.ts';
import type { Rig } from './rig.ts';
import { LIFTABLE } from './rule.ts';
import { asStrongAsBefore } from './strength.ts';
import { subjectOf } from './subject.ts';
import { textsOf } from './test-texts.ts';

interface Reworked {
  hold: Hold;
  old: Declaration;
  now: Declaration;
  results: TestResult[];
}

/** The holds on reworked tests that are as strong as they were: each catches all that its old version does. */
export async function liftable(rig: Rig, integrity: Integrity, tests: TestEvidence): Promise<Hold[]> {
  const reworked = tests.missing.length > 0 ? [] : integrity.holds.flatMap((hold) => reworkedOf(hold, tests) ?? []);
  if (reworked.length === 0) return [];
  const { trial } = rig;
  const texts = [
    ...(await textsOf(
      trial,
      trial.base,
      reworked.map(({ old }) => old),
    )),
    ...(await textsOf(
      trial,
      trial.tree,
      reworked.map(({ now }) => now),
    )),
  ];
  // A test that reads the switch could fail whenever a probe is on.
  if (texts.some(({ text }) => text.includes('AGY_GATE'))) return [];
  const subject = await subjectOf(trial, texts);

  const paths = [...integrity.reworked, ...reworked.map(({ hold }) => hold.path)];
  const labs = { now: await Lab.open(rig, subject.sources), old: await withOldTests(rig, subject.sources, paths) };
  const asStrong = await asStrongAsBefore(
    labs,
    reworked.map(({ results }) => results),
    subject,
  );
  return reworked.flatMap(({ hold, results }) => (asStrong.includes(results) ? hold : []));
}

function reworkedOf(hold: Hold, { declarations, results }: TestEvidence): Reworked | undefined {
  if (hold.code !== LIFTABLE) return undefined;
  const isIt = ({ path, title, suites }: Declaration): boolean =>
    path === hold.path && title === hold.test?.title && suites.join('\n') === hold.test.suites.join('\n');
  const [[old, ...oldTwins], [now, ...twins]] = [declarations.before.filter(isIt), declarations.after.filter(isIt)];
  if (!old || !now || oldTwins.length + twins.length > 0 || now.assertions < old.assertions) return undefined;
  if (!mayBeAsStrong(old.checks, now.checks)) return undefined;
  const sourceOf = declarationFinder(declarations.after);
  const own = results.filter((test) => sourceOf(test) === now);
  return own.length > 0 && own.every(({ status }) => status === 'passed')
    ? { hold, old, now, results: own }
    : undefined;
}

/** The same instrumented source, with the base's version of these files of tests. */
async function withOldTests(rig: Rig, sources: Source[], paths: string[]): Promise<Lab> {
  const { trial } = rig;
  const changes = trial.changes.filter(({ path }) => paths.includes(path));
  const inline = changes.filter(({ path }) => path.endsWith('.rs') && !belongsToTests(path));
  const reverted: Change[] = changes.flatMap((change) =>
    inline.includes(change) ? [] : { path: change.path, after: change.before },
  );
  const texts = new Map<string, string>();
  for (const { path, before = '', after = '' } of await trial.versions(inline)) {
    const text = (await withInlineTests(path, after, before)) ?? before;
    texts.set(path, text);
    reverted.push(await trial.written(path, text));
  }
  return Lab.open(
    rig,
    sources.map((source) => ({ ...source, text: texts.get(source.path) ?? source.text })),
    reverted,
  );
}
