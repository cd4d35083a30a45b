import type { Change } from '../../base/git/change.ts';
import type { TestResult } from '../results/report.ts';
import { keyOf, type NamedTest, named } from '../tests/identity.ts';
import { testsOf } from '../verification.ts';
import { type Attempt, type Finding, findingOf, type Outcome, passedOf } from './attempt.ts';
import { type Bench, type Hit, OUT_OF_TIME, Unmeasured } from './bench.ts';
import { type Instrumented, instrument, type Source } from './instrument.ts';
import { languageOf } from './languages/index.ts';
import { type Reach, readReach } from './reach.ts';
import type { Site } from './sites.ts';

const SWITCH = 'AGY_GATE_PROBE';

/** One instrumented copy of the candidate, built once, in which any of its probes can be tried. */
export class Lab {
  readonly files: Instrumented[];
  readonly sites: Site[];
  readonly #bench: Bench;
  readonly #tree: string;
  /** For each set of tests that has run together with no probe, those that passed. */
  readonly #controls = new Map<string, Set<string>>();
  #fuel = 0;
  #slowestMs = 0;
  #lastMs = 0;
  #hasRounds = true;

  private constructor(bench: Bench, tree: string, files: Instrumented[]) {
    this.#bench = bench;
    this.#tree = tree;
    this.files = files;
    this.sites = files.flatMap(({ sites }) => sites);
  }

  static async open(bench: Bench, sources: Source[], beneath: Change[] = []): Promise<Lab> {
    const { trial, log } = bench;
    const files: Instrumented[] = [];
    const changes = new Map(beneath.map((change) => [change.path, change]));
    let firstId = 1;
    for (const source of sources) {
      if (bench.msLeft <= 0) throw new Unmeasured(OUT_OF_TIME);
      const file = await instrument(source, firstId, log);
      files.push(file);
      firstId += file.sites.length;
      if (file.sites.length > 0) changes.set(file.path, await trial.written(file.path, file.text, source.mode));
      const { beside } = file;
      if (beside && !changes.has(beside.path)) changes.set(beside.path, await trial.written(beside.path, beside.text));
    }
    return new Lab(bench, await trial.candidateWith([...changes.values()]), files);
  }

  get hasTime(): boolean {
    return this.#bench.msLeft > 0;
  }

  /** Whether there is time to find what some more tests reach, and then to probe that. */
  get hasTimeToWiden(): boolean {
    return this.#bench.msLeft > 2 * this.#lastMs;
  }

  /** Whether attempts may share one load of the modules. */
  get sharesLoads(): boolean {
    return this.#hasRounds && this.files.some(({ path }) => languageOf(path)?.loadsOnce);
  }

  /** Runs these tests, or all, with every probe off. */
  async reach(tests?: NamedTest[]): Promise<Reach & { results: TestResult[] }> {
    const run = this.#bench.nextRun();
    const focus = tests && { tests: tests.map(named) };
    const { runs, hits } = await this.#bench.run(this.#tree, { focus, env: { [SWITCH]: `${run} 0 0` } });
    if (runs.some(({ timed_out }) => timed_out)) throw new Unmeasured(OUT_OF_TIME);
    const results = testsOf(runs);
    const reach = readReach(
      hits.filter((hit) => hit.run === run || hit.run === 0),
      results,
    );
    // Counting steps finds an endless loop at once, and however slow the machine is.
    this.#fuel = Math.max(this.#fuel, 20_000 + 10 * reach.longest);
    this.#lastMs = Math.max(0, ...runs.map(({ duration_ms }) => duration_ms));
    this.#slowestMs = Math.max(this.#slowestMs, this.#lastMs);
    return { ...reach, results };
  }

  /**
   * Makes the attempts in order. A failure counts only of a test that passes in the same company with no probe. That
   * control follows the first attempt, so that it also finds a test which cannot be run twice.
   */
  async try(attempts: Attempt[]): Promise<Finding[]> {
    const controls = new Map<string, Attempt>();
    const planned = attempts.flatMap((attempt) => {
      const key = keyOfAll(attempt.tests);
      if (this.#controls.has(key) || controls.has(key)) return [attempt];
      controls.set(key, { sites: [], tests: attempt.tests });
      return [attempt, controls.get(key) as Attempt];
    });
    const outcomes = await this.observe(planned);
    for (const [key, control] of controls) {
      const outcome = outcomes.get(control);
      if (outcome) this.#controls.set(key, passedOf(outcome.results));
    }
    return attempts.map((attempt) =>
      findingOf(attempt, outcomes.get(attempt), this.#controls.get(keyOfAll(attempt.tests))),
    );
  }

  /** What the tests did, for each attempt that there was time for. */
  async observe(attempts: Attempt[]): Promise<Map<Attempt, Outcome>> {
    const outcomes = new Map<Attempt, Outcome>();
    try {
      const together = attempts.filter(({ fresh }) => !fresh);
      const begun = new Set(this.#hasRounds && together.length > 1 ? await this.#inRounds(together, outcomes) : []);
      for (const attempt of attempts.filter((each) => !begun.has(each))) {
        const { run, env, focus, timeoutMs } = this.#roundOf(attempt);
        const { runs, hits } = await this.#bench.run(this.#tree, { env, focus, timeoutMs });
        if (!runs.some(({ timed_out }) => timed_out)) outcomes.set(attempt, outcomeOf(testsOf(runs), hits, run));
      }
    } catch (error) {
      if (!(error instanceof Unmeasured)) throw error;
    }
    return outcomes;
  }

  /** Starts the command once, and has its runner go over the attempts. Gives those that it came to. */
  async #inRounds(attempts: Attempt[], outcomes: Map<Attempt, Outcome>): Promise<Attempt[]> {
    const rounds = attempts.map((attempt) => this.#roundOf(attempt));
    const focus = { tests: rounds.flatMap((round) => round.focus.tests) };
    const { runs, hits } = await this.#bench.run(this.#tree, { rounds, focus });
    const reports = runs
      .flatMap((run) => run.reports)
      .filter(({ round, tests }) => round !== undefined || tests.length > 0);
    this.#hasRounds = reports.every(({ round }) => round !== undefined);
    const wasCut = runs.some(({ timed_out }) => timed_out);
    return attempts.filter((attempt, at) => {
      const own = this.#hasRounds ? reports.filter(({ round }) => round === at) : [];
      const results = own.flatMap(({ tests }) => tests);
      const hasEnded = own.length > 0 && (!wasCut || own.every(({ complete }) => complete));
      if (hasEnded) outcomes.set(attempt, outcomeOf(results, hits, rounds[at]?.run));
      return own.length > 0;
    });
  }

  #roundOf({ sites, tests, nudge = 0, untilCaught }: Attempt) {
    const run = this.#bench.nextRun();
    const env = { [SWITCH]: [run, this.#fuel, nudge, ...sites.map(({ id }) => id)].join(' ') };
    const timeoutMs = Math.ceil(Math.max(2000 + 3 * this.#slowestMs, this.#bench.msLeft / 8));
    return { run, env, focus: { tests: tests.map(named) }, untilCaught, timeoutMs };
  }
}

function keyOfAll(tests: NamedTest[]): string {
  return [...new Set(tests.map(keyOf))].sort().join('\n');
}

function outcomeOf(results: TestResult[], hits: Hit[], run: number | undefined): Outcome {
  const events = hits.flatMap((hit) => (hit.run === run ? hit.event : []));
  const counts = events.flatMap((event) => (event.startsWith('*') ? Number(event.slice(1)) : []));
  return { results, fired: events.length > counts.length, parts: counts.reduce((a, b) => Math.max(a, b), 0) };
}
