import { posix } from 'node:path';
import type { Change } from '../../base/git/change.ts';
import { mayBeAsStrong, withInlineTests } from '../integrity/declared.ts';
import type { Hold, Integrity } from '../integrity/index.ts';
import { codeNaming } from '../integrity/naming.ts';
import { belongsToTests } from '../integrity/roles.ts';
import type { TestResult } from '../results/report.ts';
import { type Declaration, declarationFinder } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { keyOf } from '../tests/identity.ts';
import type { Trial } from '../trial.ts';
import type { ProbeEvidence } from './evidence.ts';
import type { Source } from './instrument.ts';
import { Lab } from './lab.ts';
import type { Rig } from './rig.ts';
import { LIFTABLE } from './rule.ts';
import { asStrongAsBefore } from './strength.ts';
import { subjectOf } from './subject.ts';
import { textsOf } from './test-texts.ts';

type Name = ProbeEvidence['lifted'][number];

interface Reworked {
  name: Name;
  old: Declaration;
  now: Declaration;
  results: TestResult[];
}

/** A helper that more tests rest on is left to a person. */
const MOST_TESTS = 40;

/** The held tests that are as strong as they were: each catches all that its old version does. */
export async function liftable(
  rig: Rig,
  integrity: Integrity,
  tests: TestEvidence,
  outdated: TestResult[],
): Promise<Name[]> {
  const reworked = tests.missing.length > 0 ? [] : await reworkedAmong(rig.trial, integrity.holds, tests);
  // The comparison needs every old version to pass, and would find that one does not only after all of its work.
  const failing = new Set(outdated.map(keyOf));
  if (reworked.length === 0 || reworked.some(({ results }) => results.some((test) => failing.has(keyOf(test)))))
    return [];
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
  const files = await trial.texts([...new Set(reworked.map(({ name }) => `${trial.tree}:${name.path}`))]);
  if (files.some((text) => text?.includes('AGY_GATE'))) return [];
  const subject = await subjectOf(trial, texts);

  const paths = [...integrity.reworked, ...reworked.map(({ name }) => name.path)];
  const labs = { now: await Lab.open(rig, subject.sources), old: await withOldTests(rig, subject.sources, paths) };
  const asStrong = await asStrongAsBefore(
    labs,
    reworked.map(({ results }) => results),
    subject,
  );
  return reworked.flatMap(({ name, results }) => (asStrong.includes(results) ? name : []));
}

/** The tests of the holds that could be lifted, if all of their tests proved strong. */
async function reworkedAmong(trial: Trial, holds: Hold[], evidence: TestEvidence): Promise<Reworked[]> {
  const found = new Map<string, Reworked>();
  const barred: string[] = [];
  for (const hold of holds.filter(({ code }) => code === LIFTABLE)) {
    const { path, tests = [] } = hold;
    const names = tests.map(({ title, suites }) => ({ path, test: title, suites }));
    const own = names.length > MOST_TESTS ? [] : names.flatMap((name) => reworkedOf(name, evidence) ?? []);
    if (own.length < names.length) continue;
    if (await isUsedElsewhere(trial, hold)) barred.push(...names.map((name) => JSON.stringify(name)));
    for (const each of own) found.set(JSON.stringify(each.name), each);
  }
  return [...found].flatMap(([key, each]) => (barred.includes(key) ? [] : each));
}

/** Go shares a helper with every file of its folder. Elsewhere, its user must also name its module. */
async function isUsedElsewhere({ git, base }: Trial, { path, shared }: Hold): Promise<boolean> {
  if (!shared) return false;
  const naming = codeNaming(git, base);
  const { dir, name, ext } = posix.parse(path);
  const users = (await naming([shared])).filter((user) => user !== path && belongsToTests(user));
  if (ext === '.go') return users.some((user) => posix.dirname(user) === (dir || '.'));
  return users.length > 0 && (await naming([name])).some((user) => users.includes(user));
}

function reworkedOf(name: Name, { declarations, results }: TestEvidence): Reworked | undefined {
  const isIt = ({ path, title, suites }: Declaration): boolean =>
    path === name.path && title === name.test && suites.join('\n') === name.suites.join('\n');
  const [[old, ...oldTwins], [now, ...twins]] = [declarations.before.filter(isIt), declarations.after.filter(isIt)];
  if (!old || !now || oldTwins.length + twins.length > 0 || now.assertions < old.assertions) return undefined;
  if (!mayBeAsStrong(old.checks, now.checks)) return undefined;
  const sourceOf = declarationFinder(declarations.after);
  const own = results.filter((test) => sourceOf(test) === now);
  return own.length > 0 && own.every(({ status }) => status === 'passed')
    ? { name, old, now, results: own }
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
