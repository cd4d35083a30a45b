import type { TestResult } from '../results/report.ts';
import { keyOf } from '../tests/identity.ts';
import { COUNT_PARTS, type Experiment, type Finding, passedOf } from './experiment.ts';
import type { Lab } from './lab.ts';
import { isProbe } from './order.ts';
import type { Spot } from './spots.ts';
import { acrossFunctions, isNamed, type Subject } from './subject.ts';

const MOST_PROBES = 8;
/** A test that gets values of more parts is not compared. */
const MOST_PARTS = 100;

/** Records what one version of the tests does under each experiment. */
class Version {
  readonly #lab: Lab;
  readonly findings = new Map<Experiment, Finding>();

  constructor(lab: Lab) {
    this.#lab = lab;
  }

  /** The spots that the tests come to. Gives nothing unless they pass. */
  async reach(tests: TestResult[]): Promise<Spot[] | undefined> {
    const reach = await this.#lab.reach(tests);
    const passed = passedOf(reach.results);
    if (!tests.every((test) => passed.has(keyOf(test)))) return undefined;
    return this.#lab.spots.filter(({ id }) => reach.tests.has(id));
  }

  async try(experiments: Experiment[]): Promise<void> {
    const untried = [...new Set(experiments)].filter((experiment) => !this.findings.has(experiment));
    for (const [at, finding] of (await this.#lab.try(untried)).entries())
      this.findings.set(untried[at] as Experiment, finding);
  }

  /** `unknown` also where it did not finish, or another test's crash kept it from running. */
  outcome(experiment: Experiment, test: TestResult): 'assertion' | 'error' | 'passed' | 'unknown' {
    const { failures = [], passed, fate } = this.findings.get(experiment) ?? {};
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
  if (labs.now.spots.length === 0 || labs.old.spots.length !== labs.now.spots.length) return [];
  const [old, now, tests] = [new Version(labs.old), new Version(labs.now), [...new Set(each.flat())]];
  const reached = await now.reach(tests);
  const theirs = named(reached ?? [], subject);
  const values = [
    ...theirs.filter(({ kind }) => kind === 'result'),
    ...(reached ?? []).filter(({ kind }) => kind === 'error'),
  ];
  const alone = (spots: Spot[]): Experiment[] =>
    acrossFunctions(spots)
      .slice(0, MOST_PROBES)
      .map((spot) => ({ spots: [spot], tests }));
  // A test may keep one assertion and lose another on the same function, so each value is also changed alone.
  const nudges = Array.from({ length: 2 * MOST_PARTS }, (_, at): Experiment => {
    const part = 1 + Math.floor(at / 2);
    return { spots: values, tests, nudge: at % 2 ? -part : part };
  });
  const count: Experiment = { spots: values, tests, nudge: COUNT_PARTS };
  const partsIn = ({ findings }: Version): number => findings.get(count)?.parts ?? Infinity;
  if (values.length === 0) return [];

  const singles = alone(theirs);
  await now.try([count, ...singles]);
  if (partsIn(now) > MOST_PARTS) return [];
  const experiments = [...singles, ...nudges.slice(0, 2 * partsIn(now))];
  await now.try(experiments);

  const reachedBefore = await old.reach(tests);
  if (!reachedBefore) return [];
  const kept = new Set(reached?.map(({ id }) => id));
  const lost = alone(named(reachedBefore, subject).filter(({ id }) => !kept.has(id)));
  const catches = (version: Version, experiment: Experiment) => (test: TestResult) =>
    version.outcome(experiment, test) === 'assertion';
  const missed = experiments.filter((experiment) => !tests.every(catches(now, experiment)));
  const witnesses = each.flatMap(
    (results) => experiments.find((experiment) => results.some(catches(now, experiment))) ?? [],
  );
  await old.try([count, ...witnesses, ...missed, ...lost]);
  if (partsIn(old) > MOST_PARTS) return [];
  const beyond = nudges.slice(2 * partsIn(now), 2 * partsIn(old));
  const hasWitness = (results: TestResult[]): boolean =>
    experiments.some((experiment) => results.some(catches(old, experiment)));
  await old.try([...beyond, ...(each.every(hasWitness) ? [] : experiments)]);

  const keepsUp = (test: TestResult, experiment: Experiment): boolean => {
    const [was, is] = [old.outcome(experiment, test), now.outcome(experiment, test)];
    return is === 'assertion' || was === 'passed' || (was === 'error' && is === 'error');
  };
  const all = [...experiments, ...lost, ...beyond];
  return each.filter(
    (results) => hasWitness(results) && results.every((test) => all.every((one) => keepsUp(test, one))),
  );
}

/** Those in the functions that the tests name, or if none of those can be probed, all. */
function named(spots: Spot[], subject: Subject): Spot[] {
  const own = spots.filter((spot) => isNamed(spot, subject));
  return own.some(isProbe) ? own : spots;
}
