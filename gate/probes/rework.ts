import type { Change } from '../../base/git/change.ts';
import { withInlineTests } from '../integrity/declared.ts';
import type { Hold, Integrity } from '../integrity/index.ts';
import { belongsToTests } from '../integrity/roles.ts';
import type { TestResult } from '../results/report.ts';
import { type Declaration, declarationFinder } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { keyOf } from '../tests/identity.ts';
import { type Attempt, type Finding, passedOf } from './attempt.ts';
import type { Bench } from './bench.ts';
import type { Source } from './instrument.ts';
import { Lab } from './lab.ts';
import { isProbe } from './order.ts';
import { LIFTABLE } from './rule.ts';
import type { Site } from './sites.ts';
import { acrossFunctions, isNamed, type Subject, subjectOf } from './subject.ts';
import { textsOf } from './test-texts.ts';

interface Reworked {
  hold: Hold;
  old: Declaration;
  now: Declaration;
  results: TestResult[];
}

const MOST_PROBES = 8;
/** The parts of the values that a test gets are nudged in these batches. A test that gets more stays held. */
const NUDGED_PARTS = [4, 12, 40];

/** The holds on reworked tests that are as strong as they were: each catches all that its old version does. */
export async function liftable(bench: Bench, integrity: Integrity, tests: TestEvidence): Promise<Hold[]> {
  const reworked = tests.missing.length > 0 ? [] : integrity.holds.flatMap((hold) => reworkedOf(hold, tests) ?? []);
  if (reworked.length === 0) return [];
  const members = [...new Set(reworked.flatMap(({ results }) => results))];
  const { trial } = bench;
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

  const before = await withOldTests(bench, subject.sources, [
    ...integrity.reworked,
    ...reworked.map(({ hold }) => hold.path),
  ]);
  const old = await tryOldVersions(before, members, subject);
  if (!old) return [];
  const after = await Lab.open(bench, subject.sources);
  if (after.sites.length !== before.sites.length) return [];
  await after.reach(members);
  const findings = await after.try(old.map(({ attempt }) => attempt));

  const isAsStrong = ({ results }: Reworked): boolean => {
    const keys = new Set(results.map(keyOf));
    const own = (finding?: Finding): TestResult[] => finding?.failures.filter((test) => keys.has(keyOf(test))) ?? [];
    const stillFails = (was: TestResult, at: number): boolean =>
      own(findings[at]).some(
        (test) => keyOf(test) === keyOf(was) && (test.failure === 'assertion' || was.failure !== 'assertion'),
      );
    return (
      old.some(({ finding }) => own(finding).some(({ failure }) => failure === 'assertion')) &&
      old.every(({ finding }, at) => own(finding).every((was) => stillFails(was, at)))
    );
  };
  return reworked.filter(isAsStrong).map(({ hold }) => hold);
}

function reworkedOf(hold: Hold, { declarations, results }: TestEvidence): Reworked | undefined {
  if (hold.code !== LIFTABLE) return undefined;
  const isIt = ({ path, title, suites }: Declaration): boolean =>
    path === hold.path && title === hold.test?.title && suites.join('\n') === hold.test.suites.join('\n');
  const [[old, ...oldTwins], [now, ...twins]] = [declarations.before.filter(isIt), declarations.after.filter(isIt)];
  if (!old || !now || oldTwins.length + twins.length > 0 || now.assertions < old.assertions) return undefined;
  const sourceOf = declarationFinder(declarations.after);
  const own = results.filter((test) => sourceOf(test) === now);
  return own.length > 0 && own.every(({ status }) => status === 'passed')
    ? { hold, old, now, results: own }
    : undefined;
}

/** The same instrumented source, with the base's version of these files of tests. */
async function withOldTests(bench: Bench, sources: Source[], paths: string[]): Promise<Lab> {
  const { trial } = bench;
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
    bench,
    sources.map((source) => ({ ...source, text: texts.get(source.path) ?? source.text })),
    reverted,
  );
}

/** The attempts that some old test fails. Gives nothing unless the old tests pass, and every attempt was finished. */
async function tryOldVersions(
  lab: Lab,
  tests: TestResult[],
  subject: Subject,
): Promise<{ attempt: Attempt; finding: Finding }[] | undefined> {
  const reach = await lab.reach(tests);
  const passed = passedOf(reach.results);
  if (!tests.every((test) => passed.has(keyOf(test)))) return undefined;
  const reached = lab.sites.filter(({ id }) => reach.tests.has(id));
  const named = reached.filter((site) => isNamed(site, subject));
  const theirs = named.some(isProbe) ? named : reached;
  const values = [...theirs.filter(({ kind }) => kind === 'result'), ...reached.filter(({ kind }) => kind === 'error')];
  // A test may keep one assertion and lose another on the same function, so each value is also changed alone.
  const nudged = (from: number, to: number): Attempt[] =>
    Array.from({ length: to - from }, (_, at) => from + at + 1).flatMap((part) =>
      [part, -part].map((nudge) => ({ sites: values, tests, nudge })),
    );
  const singles = acrossFunctions(theirs)
    .slice(0, MOST_PROBES)
    .map((site: Site): Attempt => ({ sites: [site], tests }));
  if (values.length === 0) return undefined;

  const tried: { attempt: Attempt; finding: Finding }[] = [];
  for (const [at, last] of NUDGED_PARTS.entries()) {
    const attempts = [...(at === 0 ? singles : []), ...nudged(NUDGED_PARTS[at - 1] ?? 0, last)];
    const findings = await lab.try(attempts);
    if (findings.some(({ fate }) => fate === 'unfinished')) return undefined;
    tried.push(...attempts.map((attempt, index) => ({ attempt, finding: findings[index] as Finding })));
    if (findings.at(-1)?.fate === 'idle') return tried.filter(({ finding }) => finding.failures.length > 0);
  }
  return undefined;
}
