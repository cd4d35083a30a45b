import type { Change } from '../../base/git/change.ts';
import type { ObserveOptions, Report, TestResult } from '../results/report.ts';
import { failed, keyOf, type NamedTest, named } from '../tests/identity.ts';
import { testsOf } from '../verification.ts';
import { type Experiment, type Finding, findingOf, passedOf, type Reading } from './experiment.ts';
import { type Instrumented, instrument, type Source } from './instrument.ts';
import { languageOf } from './languages/index.ts';
import { type Reach, readReach } from './reach.ts';
import { type Hit, OUT_OF_TIME, type Rig, Unmeasured } from './rig.ts';
import type { Spot } from './spots.ts';

const SWITCH = 'AGY_GATE_PROBE';

/** One instrumented copy of the candidate, built once, in which any of its probes can be tried. */
export class Lab {
  readonly files: Instrumented[];
  readonly spots: Spot[];
  readonly #rig: Rig;
  readonly #tree: string;
  /** For each set of tests that has run together with no probe, those that passed. */
  readonly #controls = new Map<string, Set<string>>();
  #fuel = 0;
  #slowestMs = 0;
  #lastMs = 0;
  #hasRounds = true;
  /** Whether Vitest may give one worker several files. It is `used` once Vitest is seen to be the runner. */
  #warmth: 'allowed' | 'used' | 'off' = 'allowed';

  private constructor(rig: Rig, tree: string, files: Instrumented[]) {
    this.#rig = rig;
    this.#tree = tree;
    this.files = files;
    this.spots = files.flatMap(({ spots }) => spots);
  }

  static async open(rig: Rig, sources: Source[], beneath: Change[] = []): Promise<Lab> {
    const { trial, log } = rig;
    const files: Instrumented[] = [];
    const changes = new Map(beneath.map((change) => [change.path, change]));
    let firstId = 1;
    for (const source of sources) {
      if (rig.msLeft <= 0) throw new Unmeasured(OUT_OF_TIME);
      const file = await instrument(source, firstId, log);
      files.push(file);
      firstId += file.spots.length;
      if (file.spots.length > 0) changes.set(file.path, await trial.written(file.path, file.text, source.mode));
      const { beside } = file;
      if (beside && !changes.has(beside.path)) changes.set(beside.path, await trial.written(beside.path, beside.text));
    }
    return new Lab(rig, await trial.candidateWith([...changes.values()]), files);
  }

  get hasTime(): boolean {
    return this.#rig.msLeft > 0;
  }

  /** Whether there is time to find what some more tests reach, and then to probe that. */
  get hasTimeToWiden(): boolean {
    return this.#rig.msLeft > 2 * this.#lastMs;
  }

  /** Whether experiments may share one load of the modules. */
  get sharesLoads(): boolean {
    return this.#hasRounds && this.files.some(({ path }) => languageOf(path)?.loadsOnce);
  }

  /** For when tests fail with no probe on. Gives whether they may now pass, with a new process for each file. */
  coolDown(): boolean {
    if (this.#warmth !== 'used') return false;
    this.#warmth = 'off';
    this.#controls.clear();
    return true;
  }

  /** Runs these tests, or all, with every probe off. */
  async reach(tests?: NamedTest[]): Promise<Reach & { results: TestResult[] }> {
    const run = this.#rig.nextRun();
    const focus = tests && { tests: tests.map(named) };
    const { runs, hits } = await this.#run({ focus, env: { [SWITCH]: `${run} 0 0` } });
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
   * Makes the experiments in order. A failure counts only of a test that passes in the same company with no probe. That
   * control follows the first experiment, so that it also finds a test which cannot be run twice.
   */
  async try(experiments: Experiment[]): Promise<Finding[]> {
    const controls = new Map<string, Experiment>();
    const planned = experiments.flatMap((experiment) => {
      const key = keyOfAll(experiment.tests);
      if (this.#controls.has(key) || controls.has(key)) return [experiment];
      controls.set(key, { spots: [], tests: experiment.tests });
      return [experiment, controls.get(key) as Experiment];
    });
    const readings = await this.observe(planned);
    for (const [key, control] of controls) {
      const reading = readings.get(control);
      if (reading) this.#controls.set(key, passedOf(reading.results));
    }
    const isUpset = (control: Experiment): boolean => readings.get(control)?.results.some(failed) ?? false;
    if ([...controls.values()].some(isUpset) && this.coolDown()) return this.try(experiments);
    return experiments.map((experiment) =>
      findingOf(experiment, readings.get(experiment), this.#controls.get(keyOfAll(experiment.tests))),
    );
  }

  /** What the tests did, for each experiment that there was time for. */
  async observe(experiments: Experiment[]): Promise<Map<Experiment, Reading>> {
    const readings = new Map<Experiment, Reading>();
    try {
      const together = experiments.filter(({ fresh }) => !fresh);
      const begun = new Set(this.#hasRounds && together.length > 1 ? await this.#inRounds(together, readings) : []);
      for (const experiment of experiments.filter((each) => !begun.has(each))) {
        const { run, env, focus, timeoutMs } = this.#roundOf(experiment);
        const { runs, hits } = await this.#run({ env, focus, timeoutMs });
        const reports = runs.flatMap((each) => each.reports);
        if (!runs.some(({ timed_out }) => timed_out)) readings.set(experiment, readingOf(reports, hits, run));
      }
    } catch (error) {
      if (!(error instanceof Unmeasured)) throw error;
    }
    return readings;
  }

  /** Starts the command once, and has its runner go over the experiments. Gives those that it came to. */
  async #inRounds(experiments: Experiment[], readings: Map<Experiment, Reading>): Promise<Experiment[]> {
    const rounds = experiments.map((experiment) => this.#roundOf(experiment));
    const focus = { tests: rounds.flatMap((round) => round.focus.tests) };
    const { runs, hits } = await this.#run({ rounds, focus });
    const reports = runs
      .flatMap((run) => run.reports)
      .filter(({ round, tests }) => round !== undefined || tests.length > 0);
    this.#hasRounds = reports.every(({ round }) => round !== undefined);
    const wasCut = runs.some(({ timed_out }) => timed_out);
    return experiments.filter((experiment, at) => {
      const own = this.#hasRounds ? reports.filter(({ round }) => round === at) : [];
      const hasEnded = own.length > 0 && (!wasCut || own.every(({ complete }) => complete));
      if (hasEnded) readings.set(experiment, readingOf(own, hits, rounds[at]?.run));
      return own.length > 0;
    });
  }

  async #run(options: ObserveOptions): ReturnType<Rig['run']> {
    const env = { ...options.env, ...(this.#warmth !== 'off' && { AGY_GATE_WARM: '1' }) };
    const ran = await this.#rig.run(this.#tree, { ...options, env });
    const isVitest = ran.runs.some(({ reports }) => reports.some(({ runner }) => runner === 'vitest'));
    if (isVitest && this.#warmth === 'allowed') this.#warmth = 'used';
    return ran;
  }

  #roundOf({ spots, tests, nudge = 0, untilCaught }: Experiment) {
    const run = this.#rig.nextRun();
    const env = { [SWITCH]: [run, this.#fuel, nudge, ...spots.map(({ id }) => id)].join(' ') };
    const timeoutMs = Math.ceil(Math.max(2000 + 3 * this.#slowestMs, this.#rig.msLeft / 8));
    return { run, env, focus: { tests: tests.map(named) }, untilCaught, timeoutMs };
  }
}

function keyOfAll(tests: NamedTest[]): string {
  return [...new Set(tests.map(keyOf))].sort().join('\n');
}

function readingOf(reports: Report[], hits: Hit[], run: number | undefined): Reading {
  const events = hits.flatMap((hit) => (hit.run === run ? hit.event : []));
  const counts = events.flatMap((event) => (event.startsWith('*') ? Number(event.slice(1)) : []));
  return {
    results: reports.flatMap(({ tests }) => tests),
    complete: reports.length > 0 && reports.every(({ complete }) => complete),
    fired: events.length > counts.length,
    parts: counts.reduce((a, b) => Math.max(a, b), 0),
  };
}
