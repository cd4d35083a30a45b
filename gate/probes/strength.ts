import type { TestResult } from '../results/report.ts';
import { keyOf } from '../tests/identity.ts';
import { type Attempt, COUNT_PARTS, type Finding, passedOf } from './attempt.ts';
import type { Lab } from './lab.ts';
import { isProbe } from './order.ts';
import type { Site } from './sites.ts';
import { acrossFunctions, isNamed, type Subject } from './subject.ts';

const MOST_PROBES = 8;
/** A test that gets values of more parts is not compared. */
const MOST_PARTS = 100;

/** Records what one version of the tests does under each attempt. */
class Version {
  readonly #lab: Lab;
  readonly findings = new Map<Attempt, Finding>();

  constructor(lab: Lab) {
    this.#lab = lab;
  }

  /** The sites that the tests come to. Gives nothing unless they pass. */
  async reach(tests: TestResult[]): Promise<Site[] | undefined> {
    const reach = await this.#lab.reach(tests);
    const passed = passedOf(reach.results);
    if (!tests.every((test) => passed.has(keyOf(test)))) return undefined;
    return this.#lab.sites.filter(({ id }) => reach.tests.has(id));
  }

  async try(attempts: Attempt[]): Promise<void> {
    const untried = [...new Set(attempts)].filter((attempt) => !this.findings.has(attempt));
    for (const [at, finding] of (await this.#lab.try(untried)).entries())
      this.findings.set(untried[at] as Attempt, finding);
  }

  /** `unknown` also where it did not finish, or another test's crash kept it from running. */
  outcome(attempt: Attempt, test: TestResult): 'assertion' | 'error' | 'passed' | 'unknown' {
    const { failures = [], passed, fate } = this.findings.get(attempt) ?? {};
    const own = failures.filter((each) => keyOf(each) === keyOf(test));
    if (own.some(({ failure }) => failure === 'assertion')) return 'assertion';
    if (passed?.has(keyOf(test))) return 'passed';
    return own.length > 0 && fate !== 'unfinished' ? 'error' : 'unknown';
  }
}

/**
 * Of these tests, each given by its results, those that fail wherever their old version does. The two labs hold the same
 * source. The old version is tried only where the new one misses something, and until it is seen to catch something.
 */
export async function asStrongAsBefore(
  labs: Record<'old' | 'now', Lab>,
  each: TestResult[][],
  subject: Subject,
): Promise<TestResult[][]> {
  if (labs.old.sites.length !== labs.now.sites.length) return [];
  const [old, now, tests] = [new Version(labs.old), new Version(labs.now), [...new Set(each.flat())]];
  const reached = await now.reach(tests);
  const theirs = named(reached ?? [], subject);
  const values = [
    ...theirs.filter(({ kind }) => kind === 'result'),
    ...(reached ?? []).filter(({ kind }) => kind === 'error'),
  ];
  const alone = (sites: Site[]): Attempt[] =>
    acrossFunctions(sites)
      .slice(0, MOST_PROBES)
      .map((site) => ({ sites: [site], tests }));
  // A test may keep one assertion and lose another on the same function, so each value is also changed alone.
  const nudges = Array.from({ length: 2 * MOST_PARTS }, (_, at): Attempt => {
    const part = 1 + Math.floor(at / 2);
    return { sites: values, tests, nudge: at % 2 ? -part : part };
  });
  const count: Attempt = { sites: values, tests, nudge: COUNT_PARTS };
  const partsIn = ({ findings }: Version): number => findings.get(count)?.parts ?? Infinity;
  if (values.length === 0) return [];

  const singles = alone(theirs);
  await now.try([count, ...singles]);
  if (partsIn(now) > MOST_PARTS) return [];
  const attempts = [...singles, ...nudges.slice(0, 2 * partsIn(now))];
  await now.try(attempts);

  const reachedBefore = await old.reach(tests);
  if (!reachedBefore) return [];
  const kept = new Set(reached?.map(({ id }) => id));
  const lost = alone(named(reachedBefore, subject).filter(({ id }) => !kept.has(id)));
  const catches = (version: Version, attempt: Attempt) => (test: TestResult) =>
    version.outcome(attempt, test) === 'assertion';
  const missed = attempts.filter((attempt) => !tests.every(catches(now, attempt)));
  const witnesses = each.flatMap((results) => attempts.find((attempt) => results.some(catches(now, attempt))) ?? []);
  await old.try([count, ...witnesses, ...missed, ...lost]);
  if (partsIn(old) > MOST_PARTS) return [];
  const beyond = nudges.slice(2 * partsIn(now), 2 * partsIn(old));
  const hasWitness = (results: TestResult[]): boolean =>
    attempts.some((attempt) => results.some(catches(old, attempt)));
  await old.try([...beyond, ...(each.every(hasWitness) ? [] : attempts)]);

  const keepsUp = (test: TestResult, attempt: Attempt): boolean => {
    const [was, is] = [old.outcome(attempt, test), now.outcome(attempt, test)];
    return is === 'assertion' || was === 'passed' || (was === 'error' && is === 'error');
  };
  const all = [...attempts, ...lost, ...beyond];
  return each.filter(
    (results) => hasWitness(results) && results.every((test) => all.every((one) => keepsUp(test, one))),
  );
}

/** Those in the functions that the tests name, or if none of those can be probed, all. */
function named(sites: Site[], subject: Subject): Site[] {
  const own = sites.filter((site) => isNamed(site, subject));
  return own.some(isProbe) ? own : sites;
}
