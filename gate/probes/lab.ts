import type { Change } from '../../base/git/change.ts';
import type { TestResult } from '../results/report.ts';
import { failed, keyOf, type NamedTest, named } from '../tests/identity.ts';
import { testsOf } from '../verification.ts';
import { type Bench, type Hit, OUT_OF_TIME, Unmeasured } from './bench.ts';
import { type Instrumented, instrument, type Source } from './instrument.ts';
import { languageOf } from './languages/index.ts';
import { type Reach, readReach } from './reach.ts';
import type { Site } from './sites.ts';

/** Some tests, run with some probes switched on. With none it is a control. */
export interface Attempt {
  sites: Site[];
  tests: NamedTest[];
  /** Changes only the nth part of the values that each test gets: up, or if negative, down. */
  nudge?: number;
  untilCaught?: boolean;
  /** In a process of its own from the start, so that the probe is on while modules load. */
  fresh?: boolean;
}

export interface Finding {
  /** `broke`: a test crashed, which proves nothing. `idle`: the probe had nothing to change. */
  fate: 'caught' | 'survived' | 'broke' | 'idle' | 'unfinished';
  /** Those of the tests asked for that failed. */
  failures: TestResult[];
}

/** What one attempt's tests did. */
export interface Outcome {
  results: TestResult[];
  fired: boolean;
}

const SWITCH = 'AGY_GATE_PROBE';
const TIMED_OUT = /\btime(?:d)?[ -]?out\b/i;
const UNFINISHED: Finding = { fate: 'unfinished', failures: [] };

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
    }
    return new Lab(bench, await trial.candidateWith([...changes.values()]), files);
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
      hits.filter((hit) => hit.run === run),
      results,
    );
    // Counting steps finds an endless loop at once, and however slow the machine is.
    this.#fuel = Math.max(this.#fuel, 20_000 + 10 * reach.longest);
    this.#slowestMs = Math.max(this.#slowestMs, ...runs.map(({ duration_ms }) => duration_ms));
    this.#controls.set(keyOfAll(tests ?? results), passedOf(results));
    return { ...reach, results };
  }

  /** Makes the attempts in order. A failure counts only of a test that passes in the same company with no probe. */
  async try(attempts: Attempt[]): Promise<Finding[]> {
    const controls = new Map<string, Attempt>();
    const planned = attempts.flatMap((attempt) => {
      const key = keyOfAll(attempt.tests);
      if (this.#controls.has(key) || controls.has(key)) return [attempt];
      controls.set(key, { sites: [], tests: attempt.tests });
      return [controls.get(key) as Attempt, attempt];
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
    return attempts.filter((attempt, at) => {
      const own = this.#hasRounds ? reports.filter(({ round }) => round === at) : [];
      if (own.length > 0)
        outcomes.set(
          attempt,
          outcomeOf(
            own.flatMap(({ tests }) => tests),
            hits,
            rounds[at]?.run,
          ),
        );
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

export function passedOf(results: TestResult[]): Set<string> {
  const failures = new Set(results.filter(failed).map(keyOf));
  return new Set(
    results.flatMap((test) => (test.status === 'passed' && !failures.has(keyOf(test)) ? keyOf(test) : [])),
  );
}

function keyOfAll(tests: NamedTest[]): string {
  return [...new Set(tests.map(keyOf))].sort().join('\n');
}

function outcomeOf(results: TestResult[], hits: Hit[], run: number | undefined): Outcome {
  return { results, fired: hits.some((hit) => hit.run === run) };
}

function findingOf({ tests }: Attempt, outcome: Outcome | undefined, sound: Set<string> | undefined): Finding {
  if (!outcome || !sound) return UNFINISHED;
  const asked = new Set(tests.map(keyOf));
  const failures = outcome.results.filter((test) => failed(test) && asked.has(keyOf(test)) && sound.has(keyOf(test)));
  const passed = passedOf(outcome.results);
  const fate = (): Finding['fate'] => {
    if ([...asked].every((key) => passed.has(key))) return outcome.fired ? 'survived' : 'idle';
    if (!outcome.fired) return 'unfinished';
    if (failures.some(({ failure }) => failure === 'assertion')) return 'caught';
    // A test that was only slow might have caught it.
    const crashes = outcome.results.filter(
      (test) => failed(test) && (test.failure === 'load' || sound.has(keyOf(test))),
    );
    return crashes.length > 0 && !crashes.some(({ message = '' }) => TIMED_OUT.test(message)) ? 'broke' : 'unfinished';
  };
  return { fate: fate(), failures };
}
