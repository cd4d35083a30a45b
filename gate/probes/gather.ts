import { dirname } from 'node:path/posix';
import { isDocument } from '../documents.ts';
import type { Hold, Integrity } from '../integrity/index.ts';
import { belongsToTests } from '../integrity/roles.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { someOf } from '../ruling.ts';
import { declarationFinder } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { keyOf } from '../tests/identity.ts';
import { commandsForTests } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { Bench, Unmeasured } from './bench.ts';
import { changedSources, isGenerated, isProduct, MOST_FILES } from './changed.ts';
import type { Gap, ProbeEvidence } from './evidence.ts';
import { Inquiry } from './inquiry.ts';
import type { Source } from './instrument.ts';
import { Lab } from './lab.ts';
import { languageOf } from './languages/index.ts';
import { gapAt, linesOf, type Study } from './lines.ts';
import { noticesAnything, probeSubject } from './notice.ts';
import { chooseProbes, isMark } from './order.ts';
import { liftable } from './rework.ts';
import { likeness, subjectOf } from './subject.ts';
import { changedText, textsOf } from './test-texts.ts';

export interface ProbeRequest {
  /** The candidate's verifiers, which have passed. */
  runs: ObservedRun[];
  tests?: TestEvidence;
  integrity?: Integrity;
  /** Files that are no part of the work. */
  scratch: string[];
  /** `--prove tested`. */
  strict: boolean;
  /** `--probe-time`. */
  timeMs?: number;
}

const LEAST_TIME_MS = 10_000;
const STRICT_FACTOR = 10;
/** About how much longer the suite takes once instrumented. It is not started unless it can end. */
const SLOWDOWN = 1.2;
const NOTHING: ProbeEvidence = {
  of: 'change',
  caught: 0,
  survived: [],
  unconfirmed: [],
  unreached: [],
  caught_lines: [],
  not_measured: [],
  new_tests: 'none',
  lifted: [],
};

/** Finds whether the tests would notice if the change were wrong. Gives nothing if probes are off, or no code changed. */
export async function gatherProbes(trial: Trial, request: ProbeRequest): Promise<ProbeEvidence | undefined> {
  const { runs, tests, strict } = request;
  const suiteMs = runs.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
  const { timeMs = Math.max(LEAST_TIME_MS, suiteMs / 2) * (strict ? STRICT_FACTOR : 1) } = request;
  // That the tests gave no results is said already.
  if (!strict && (timeMs === 0 || !tests)) return undefined;
  const { sources, tooMany } = await changedSources(trial, request.scratch);
  const needsEvidence = strict && !trial.changes.every(({ path }) => isDocument(path));
  if (sources.length === 0 && !tests?.added.length && !needsEvidence) return undefined;
  const unmeasured = (why: string): ProbeEvidence => ({ ...NOTHING, not_measured: [{ what: 'the change', why }] });
  if (timeMs === 0) return unmeasured('probes are switched off');
  if (!tests) return unmeasured('no verifier gave results for each test');
  if (tooMany) return unmeasured(`it has more than ${MOST_FILES} files of code`);

  const testRuns = runs.filter(({ reports }) => reports.length > 0);
  const bench = new Bench(
    trial,
    { all: commandsForTests(runs), tests: testRuns.map(({ command }) => command) },
    timeMs,
  );
  try {
    const testsMs = testRuns.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
    return await new Gathering(bench, tests, sources, testsMs).gather(request.integrity);
  } finally {
    bench.close();
  }
}

/** Spends the time on what decides a verdict first: the changed tests, then the others. */
class Gathering {
  readonly #bench: Bench;
  readonly #tests: TestEvidence;
  readonly #changed: Required<Source>[];
  readonly #suiteMs: number;
  readonly #suite: TestResult[];
  readonly #added: TestResult[];
  readonly #gaps: Gap[] = [];
  #study?: Study;

  constructor(bench: Bench, tests: TestEvidence, changed: Required<Source>[], suiteMs: number) {
    this.#bench = bench;
    this.#tests = tests;
    this.#changed = changed;
    this.#suiteMs = suiteMs;
    this.#suite = tests.results.filter(({ status }) => status === 'passed');
    this.#added = tests.added.filter(({ status }) => status === 'passed');
  }

  async gather(integrity?: Integrity): Promise<ProbeEvidence> {
    await this.#measure('the changed lines', () => this.#probeChange());
    const newTests = await this.#measure('the new tests', () => this.#judgeNewTests());
    const lifted: Hold[] =
      (integrity &&
        (await unlessUnmeasured(
          () => liftable(this.#bench, integrity, this.#tests),
          () => [],
        ))) ??
      [];
    await this.#widen();
    const lines = this.#study && linesOf(this.#study);
    return {
      ...NOTHING,
      ...lines,
      not_measured: [...this.#gaps, ...(lines?.not_measured ?? [])],
      new_tests: newTests ?? 'not_measured',
      lifted: lifted.flatMap(({ path, test }) => (test ? { path, test: test.title, suites: test.suites } : [])),
    };
  }

  async #probeChange(): Promise<void> {
    const product = this.#changed.filter(({ path, text }) => isProduct(path) && !isGenerated(text));
    const foreign = product.flatMap(({ path }) => (languageOf(path) ? [] : path));
    if (foreign.length > 0) this.#gaps.push({ what: someOf(foreign), why: 'that language has no probes' });
    const lab = await Lab.open(
      this.#bench,
      product.filter(({ path }) => languageOf(path)),
    );
    const linesIn = (key: 'constants' | 'unparsed') =>
      lab.files.flatMap((file) => file[key].map((line) => ({ path: file.path, line })));
    this.#gaps.push(
      ...gapAt(linesIn('constants'), 'the compiler evaluates it'),
      ...gapAt(linesIn('unparsed'), 'it could not be parsed'),
    );
    if (lab.sites.length === 0) return;

    const inquiry = new Inquiry(lab, this.#suite);
    this.#study = { of: 'change', inquiry, probes: chooseProbes(lab.sites), marks: lab.sites.filter(isMark) };
    const changedTests = [...this.#added, ...this.#tests.edited.filter(({ status }) => status === 'passed')];
    await (changedTests.length > 0 ? this.#follow(changedTests) : this.#followNeighbours());
  }

  async #judgeNewTests(): Promise<ProbeEvidence['new_tests']> {
    const added = this.#added;
    if (added.length === 0) return 'none';
    const keys = new Set(added.map(keyOf));
    const onBase = this.#tests.onBase.filter((test) => keys.has(keyOf(test))).map(({ on_base }) => on_base);
    const caughtBy = (inquiry?: Inquiry): boolean => [...keys].some((key) => inquiry?.catchers.has(key));
    const failsOnBase = onBase.includes('fails');
    if (failsOnBase || caughtBy(this.#study?.inquiry)) return 'notice';

    const { trial } = this.#bench;
    const sourceOf = declarationFinder(this.#tests.declarations.after);
    const declared = [...new Set(added.flatMap((test) => sourceOf(test) ?? []))];
    const changedTests = this.#changed
      .filter(({ path }) => belongsToTests(path) || path.endsWith('.rs'))
      .map(changedText);
    const subject = await subjectOf(trial, [...(await textsOf(trial, trial.tree, declared)), ...changedTests]);
    const inquiry = new Inquiry(await Lab.open(this.#bench, subject.sources), this.#suite);
    if (inquiry.lab.sites.length === 0) throw new Unmeasured('they reach no code that can be probed');
    const circle = await inquiry.listen(added);
    const probes = await probeSubject(inquiry, circle, subject);
    // With no changed line to report on, the report is about the code that the new tests are for.
    this.#study ??= { of: 'subject', inquiry, probes, marks: [] };
    const asserts = (test: TestResult): boolean => sourceOf(test)?.assertions !== 0;
    if (caughtBy(inquiry) || (await noticesAnything(inquiry, circle, subject, asserts))) return 'notice';
    if (onBase.length === 0 || onBase.includes('not_measured'))
      throw new Unmeasured('they could not be tried on the base');
    return 'notice_nothing';
  }

  /** Where the whole suite may not fit, the tests nearest the change go first. */
  async #widen(): Promise<void> {
    if (this.#bench.msLeft < 2 * this.#suiteMs) await this.#followNeighbours();
    await this.#follow(this.#suite, this.#bench.msLeft > SLOWDOWN * this.#suiteMs);
  }

  /** They must leave time to run them again with probes on. */
  async #followNeighbours(): Promise<void> {
    const tests = this.#neighbours();
    if ((3 * this.#suiteMs * tests.length) / this.#suite.length < this.#bench.msLeft) await this.#follow(tests);
  }

  async #follow(tests: TestResult[], isAffordable = true): Promise<void> {
    const study = this.#study;
    if (!study || study.stopped) return;
    await unlessUnmeasured(
      () => study.inquiry.widen(tests, study.probes, study.marks, isAffordable),
      (why) => void Object.assign(study, { stopped: why }),
    );
  }

  /** The tests in changed files, and in those named after a file under study. */
  #neighbours(): TestResult[] {
    const paths = [...new Set([...(this.#study?.probes ?? []), ...(this.#study?.marks ?? [])].map(({ path }) => path))];
    const isNear = (file: string): boolean =>
      this.#changed.some(({ path }) => path === file) ||
      paths.some((path) => likeness(path, file) >= 3 || dirname(path) === file);
    const near = new Set([...new Set(this.#suite.flatMap(({ file }) => file ?? []))].filter(isNear));
    return this.#suite.filter(({ file }) => file !== undefined && near.has(file));
  }

  #measure<T>(what: string, measure: () => Promise<T>): Promise<T | undefined> {
    return unlessUnmeasured<T | undefined>(measure, (why) => void this.#gaps.push({ what, why }));
  }
}

async function unlessUnmeasured<T>(measure: () => Promise<T>, otherwise: (why: string) => T): Promise<T> {
  try {
    return await measure();
  } catch (error) {
    if (error instanceof Unmeasured) return otherwise(error.message);
    throw error;
  }
}
