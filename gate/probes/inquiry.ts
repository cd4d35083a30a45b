import type { TestResult } from '../results/report.ts';
import { declarationFinder } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { keyOf } from '../tests/identity.ts';
import { type Experiment, type Finding, passedOf } from './experiment.ts';
import { failedInSource } from './failures.ts';
import type { Lab } from './lab.ts';
import type { Kind } from './languages/language.ts';
import type { Reach } from './reach.ts';
import { Unmeasured } from './rig.ts';
import { isMark, type Spot } from './spots.ts';

/** So few tests run as one, which spares each probe a control of its own. */
export const FEW_TESTS = 12;
/** The kinds of probe that a test comes to only where their wrong version would differ. */
const CONDITIONAL: Kind[] = ['always', 'never', 'boundary', 'optional', 'value'];
/** How many probes one start of the command is asked for. */
const BATCH = 50;

/** Follows the probes of one copy through wider and wider circles of tests, until each is caught or none is left. */
export class Inquiry {
  readonly lab: Lab;
  readonly reached = new Set<number>();
  readonly outOfHand = new Set<number>();
  /** The probes that some circle of tests has passed with. */
  readonly missed = new Set<Spot>();
  readonly fates = new Map<Spot, Finding['fate']>();
  /** The keys of the tests that have caught a probe. */
  readonly catchers = new Set<string>();
  /** The tests that pass on the candidate. */
  readonly suite: TestResult[];
  /** Whether a test's own code makes an assertion, or might. */
  readonly asserts: (test: TestResult) => boolean;
  readonly #heard = new Set<string>();

  constructor(lab: Lab, { results, declarations }: TestEvidence) {
    const sourceOf = declarationFinder([...declarations.after, ...declarations.dormant]);
    this.lab = lab;
    this.asserts = (test) => sourceOf(test)?.assertions !== 0;
    this.suite = results.filter(({ status }) => status === 'passed');
  }

  get hasHeardAny(): boolean {
    return this.#heard.size > 0;
  }

  /** Of these tests, or of all, those whose reach is not known yet. */
  unheard(tests = this.suite): TestResult[] {
    return tests.filter((test) => !this.#heard.has(keyOf(test)));
  }

  /** Whether a wider circle of tests could still change its fate. */
  isOpen(probe: Spot): boolean {
    return (this.fates.get(probe) ?? 'survived') === 'survived';
  }

  /** Whether a test's failure is to its credit. */
  noticed(test: TestResult): boolean {
    return test.failure === 'assertion' && (this.asserts(test) || !failedInSource(test, this.lab.files));
  }

  /** Finds what these tests reach. */
  async listen(tests: TestResult[]): Promise<Circle> {
    const isAllTheRest = tests.length > FEW_TESTS && tests.length === this.unheard().length;
    const reach = await this.lab.reach(isAllTheRest ? undefined : tests);
    const [passed, reported] = [passedOf(reach.results), new Set(reach.results.map(keyOf))];
    const touched = new Set([...reach.named].map(keyOf));
    // A test that fails before it reaches anything is about the source's text, as a lint or a size limit is.
    const isUpset = (key: string): boolean => !passed.has(key) && (touched.has(key) || !reported.has(key));
    const upset = tests.some((test) => passed.has(keyOf(test))) ? tests.filter((test) => isUpset(keyOf(test))) : tests;
    if (upset.length > 0 && this.lab.coolDown()) return this.listen(tests);
    const flaw = upset[0] && `"${upset[0].name}" does not run as before on the instrumented copy`;
    if (flaw && upset === tests) throw new Unmeasured(flaw);
    for (const id of reach.tests.keys()) this.reached.add(id);
    for (const id of reach.outOfHand) this.outOfHand.add(id);
    for (const test of tests) if (!upset.includes(test)) this.#heard.add(keyOf(test));
    return { ...reach, members: tests.filter((test) => passed.has(keyOf(test))), flaw };
  }

  /** Tries each open probe against the tests of the circle that reach it. */
  async probe(circle: Circle, probes: Spot[]): Promise<void> {
    const open = probes.filter((probe) => this.isOpen(probe) && circle.tests.has(probe.id));
    for (let from = 0; from < open.length; from += BATCH) {
      const batch = open.slice(from, from + BATCH);
      if (this.lab.hasTime) await this.#probeBatch(circle, batch);
      else for (const probe of batch) this.fates.set(probe, 'unfinished');
    }
  }

  async #probeBatch(circle: Circle, probes: Spot[]): Promise<void> {
    const company = experimentOn(circle, probes)?.tests ?? [];
    // Each set of tests needs a control, so one that is most of the batch's costs less if it is made all of it.
    const experiments = probes
      .flatMap((probe) => experimentOn(circle, [probe]) ?? [])
      .map((experiment) =>
        2 * experiment.tests.length > company.length ? { ...experiment, tests: company } : experiment,
      );
    const findings = await this.#record(experiments);
    // A runner that goes over many probes may have loaded the modules once, before any was on.
    const again = experiments.filter(
      ({ spots: [spot] }, at) =>
        spot && circle.outsideTests.has(spot.id) && /survived|idle/.test(findings[at]?.fate ?? ''),
    );
    if (this.lab.sharesLoads) await this.#record(again.map((experiment) => ({ ...experiment, fresh: true })));
  }

  /**
   * Of these probes, those whose code the tests heard so far run, and never in a way that the wrong version would alter.
   * They survive without being tried. One that only repeats that a line is unreached is left out.
   */
  unprovoked(probes: Spot[]): Spot[] {
    const unreached = this.lab.spots.filter((spot) => isMark(spot) && !this.reached.has(spot.id));
    const runsWhole = ({ path, span: [first, last] }: Spot): boolean =>
      !unreached.some((mark) => mark.path === path && mark.line >= first && mark.line <= last);
    const untouched = probes.filter(({ id, kind }) => CONDITIONAL.includes(kind) && !this.reached.has(id));
    return this.hasHeardAny ? untouched.filter(runsWhole) : [];
  }

  async #record(experiments: Experiment[]): Promise<Finding[]> {
    const findings = await this.lab.try(experiments);
    for (const [at, { fate, failures }] of findings.entries()) {
      const probe = experiments[at]?.spots[0] as Spot;
      if (fate !== 'idle' || !this.fates.has(probe)) this.fates.set(probe, fate);
      if (fate === 'survived') this.missed.add(probe);
      for (const test of failures) if (fate === 'caught' && this.noticed(test)) this.catchers.add(keyOf(test));
    }
    return findings;
  }
}

/** Some tests, and what they reach. */
export interface Circle extends Reach {
  members: TestResult[];
  /** Why some of the tests asked for are not members. The others may still catch a probe. */
  flaw?: string;
}

/** Switches these spots on for the tests that reach them, if any does. */
export function experimentOn({ members, tests }: Circle, spots: Spot[]): Experiment | undefined {
  const keys = new Set(spots.flatMap(({ id }) => tests.get(id) ?? []).map(keyOf));
  const reaching = members.filter((test) => keys.has(keyOf(test)));
  if (reaching.length === 0) return undefined;
  return { spots, tests: members.length <= FEW_TESTS ? members : reaching, untilCaught: true };
}
