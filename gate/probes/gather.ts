import { isDocument } from '../documents.ts';
import type { Integrity } from '../integrity/index.ts';
import { belongsToTests } from '../integrity/roles.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { someOf } from '../ruling.ts';
import { declarationFinder } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { keyOf } from '../tests/identity.ts';
import { commandsForTests, type TriedTest } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { changedSources, isBuilt, isGenerated, isProduct, MOST_FILES } from './changed.ts';
import type { Gap, ProbeEvidence } from './evidence.ts';
import { type Circle, FEW_TESTS, Inquiry } from './inquiry.ts';
import type { Source } from './instrument.ts';
import { Lab } from './lab.ts';
import { languageOf } from './languages/index.ts';
import { gapAt, linesOf, type Study } from './lines.ts';
import { neighboursOf } from './neighbours.ts';
import { noticesAnything, subjectProbes } from './notice.ts';
import { chooseProbes, isMark } from './order.ts';
import { liftable } from './rework.ts';
import { OUT_OF_TIME, Rig, Unmeasured } from './rig.ts';
import type { Spot } from './spots.ts';
import { subjectOf } from './subject.ts';
import { changedText, textsOf } from './test-texts.ts';
import { type Allowance, allowance } from './time.ts';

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

/** So many probes of the change are put to new tests before the code beneath them is. */
const DECIDING_PROBES = 12;
/** About how much longer the suite takes once instrumented. It is not started unless it can end. */
const SLOWDOWN = 1.2;
const NOTHING: ProbeEvidence = {
  of: 'change',
  caught: 0,
  survived: [],
  unconfirmed: [],
  unconfirmed_lines: [],
  unreached: [],
  caught_lines: [],
  not_measured: [],
  new_tests: 'none',
  lifted: [],
};

const passed = ({ status }: TestResult): boolean => status === 'passed';

/** Finds whether the tests would notice if the change were wrong. Gives nothing if probes are off, or no code changed. */
export async function gatherProbes(trial: Trial, request: ProbeRequest): Promise<ProbeEvidence | undefined> {
  const { runs, tests, strict, timeMs } = request;
  const suiteMs = runs.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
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
  const time = allowance(suiteMs, strict, timeMs);
  const commands = { all: commandsForTests(runs), tests: testRuns.map(({ command }) => command) };
  const rig = new Rig(trial, commands, time.verdict);
  try {
    const testsMs = testRuns.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
    return await new Gathering({ rig, time, tests, changed: sources, testsMs }).gather(request.integrity);
  } finally {
    rig.close();
  }
}

interface Given {
  rig: Rig;
  time: Allowance;
  tests: TestEvidence;
  changed: Required<Source>[];
  /** How long the whole suite took. */
  testsMs: number;
}

/** Spends the time on what decides a verdict first, then on the changed tests, then on the others. */
class Gathering {
  readonly #given: Given;
  readonly #suite: TestResult[];
  readonly #added: TestResult[];
  readonly #gaps: Gap[] = [];
  #study?: Study;

  constructor(given: Given) {
    this.#given = given;
    this.#suite = given.tests.results.filter(passed);
    this.#added = given.tests.added.filter(passed);
  }

  async gather(integrity?: Integrity): Promise<ProbeEvidence> {
    const { rig, time, tests } = this.#given;
    const lifted =
      integrity &&
      (await unlessUnmeasured(
        () => liftable(rig, integrity, tests),
        () => [],
      ));
    const study = await this.#measure('the changed lines', () => this.#studyChange());
    const changedTests = [...this.#added, ...tests.edited.filter(passed)];
    const isDecided = this.#added.length === 0 || this.#onBase().includes('fails');
    rig.allow(isDecided ? time.changedTests : time.verdict);
    const later = study && !isDecided ? study.probes.splice(DECIDING_PROBES) : [];
    const circle = await this.#follow(changedTests);
    const newTests = await this.#measure('the new tests', () => this.#judgeNewTests());

    rig.allow(time.changedTests);
    // A verdict on the new tests is not put in doubt by probes that only a quick machine would come to.
    if (study && newTests !== 'notice_nothing') {
      study.probes.push(...later);
      if (circle) await study.inquiry.probe(circle, later);
    }
    if (changedTests.length > 0) rig.allow(time.otherTests);
    await this.#widen();
    const lines = this.#study && linesOf(this.#study);
    return {
      ...NOTHING,
      ...lines,
      not_measured: [...this.#gaps, ...(lines?.not_measured ?? [])],
      new_tests: newTests ?? 'not_measured',
      lifted: lifted?.flatMap(({ path, test }) => (test ? { path, test: test.title, suites: test.suites } : [])) ?? [],
    };
  }

  async #studyChange(): Promise<Study | undefined> {
    const { rig, changed } = this.#given;
    const product = changed.filter(({ path, text }) => isProduct(path) && !isGenerated(text));
    const foreign = product.flatMap(({ path }) => (languageOf(path) ? [] : path));
    if (foreign.length > 0) this.#gaps.push({ what: someOf(foreign), why: 'that language has no probes' });
    const lab = await Lab.open(
      rig,
      product.filter(({ path }) => languageOf(path)),
    );
    const linesIn = (key: 'constants' | 'unparsed') =>
      lab.files.flatMap((file) => file[key].map((line) => ({ path: file.path, line })));
    this.#gaps.push(
      ...gapAt(linesIn('constants'), 'the compiler evaluates it'),
      ...gapAt(linesIn('unparsed'), 'it could not be parsed'),
    );
    if (lab.spots.length === 0) return undefined;
    const [inquiry, mayBeBuilt] = [this.#inquiryIn(lab), changed.some(isBuilt)];
    this.#study = {
      of: 'change',
      inquiry,
      probes: chooseProbes(lab.spots),
      marks: lab.spots.filter(isMark),
      mayBeBuilt,
    };
    return this.#study;
  }

  #inquiryIn(lab: Lab): Inquiry {
    const sourceOf = declarationFinder(this.#given.tests.declarations.after);
    return new Inquiry(lab, this.#suite, (test) => sourceOf(test)?.assertions !== 0);
  }

  #onBase(): TriedTest['on_base'][] {
    const keys = new Set(this.#added.map(keyOf));
    return this.#given.tests.onBase.flatMap((test) => (keys.has(keyOf(test)) ? test.on_base : []));
  }

  async #judgeNewTests(): Promise<ProbeEvidence['new_tests']> {
    const { rig, tests, changed } = this.#given;
    const [added, onBase] = [this.#added, this.#onBase()];
    if (added.length === 0) return 'none';
    const caughtBy = (inquiry?: Inquiry): boolean => added.some((test) => inquiry?.catchers.has(keyOf(test)));
    if (onBase.includes('fails') || caughtBy(this.#study?.inquiry)) return 'notice';
    const wasCutShort = [...(this.#study?.inquiry.fates.values() ?? [])].includes('unfinished');

    const sourceOf = declarationFinder(tests.declarations.after);
    const declared = [...new Set(added.flatMap((test) => sourceOf(test) ?? []))];
    const changedTests = changed.filter(({ path }) => belongsToTests(path) || path.endsWith('.rs')).map(changedText);
    const texts = [...(await textsOf(rig.trial, rig.trial.tree, declared)), ...changedTests];
    const subject = await subjectOf(rig.trial, texts);
    const inquiry = this.#inquiryIn(await Lab.open(rig, subject.sources));
    if (inquiry.lab.spots.length === 0) throw new Unmeasured('they reach no code that can be probed');
    const circle = await inquiry.listen(added);
    const examination = { inquiry, circle, subject };
    // With no changed line to report on, the report is about the code that the new tests are for.
    if (!this.#study) {
      this.#study = { of: 'subject', inquiry, probes: subjectProbes(examination), marks: [] };
      await inquiry.probe(circle, this.#study.probes);
    }
    if (caughtBy(inquiry) || (await noticesAnything(examination))) return 'notice';
    if (wasCutShort) throw new Unmeasured(`${OUT_OF_TIME}, or a test hung`);
    if (onBase.length === 0 || onBase.includes('not_measured'))
      throw new Unmeasured('they could not be tried on the base');
    return 'notice_nothing';
  }

  /** Where the whole suite may not fit, the tests nearest the change go first. */
  async #widen(): Promise<void> {
    const { rig, testsMs } = this.#given;
    const study = this.#study;
    const unsettled = (): Spot[] => study?.inquiry.unsettled(study.probes, study.marks) ?? [];
    if (!study || unsettled().length === 0) return;
    const { inquiry } = study;
    const mayNotFit = rig.msLeft < 2 * testsMs;
    const needsRings = mayNotFit || !inquiry.hasHeardAny;
    const near = needsRings ? await neighboursOf(rig.trial, unsettled(), inquiry.unheard()) : [];
    const rings = mayNotFit ? near : [near.flat()];
    for (const ring of rings) {
      // They must leave time to run them again with probes on.
      const most = Math.max(FEW_TESTS, (this.#suite.length * rig.msLeft) / (3 * testsMs));
      if (unsettled().length > 0 && inquiry.lab.hasTimeToWiden) await this.#follow(ring.slice(0, most));
    }
    if (unsettled().length === 0) return;
    if (rig.msLeft > SLOWDOWN * testsMs) await this.#follow(this.#suite);
    else if (inquiry.unheard().length > 0) study.stopped ??= `${OUT_OF_TIME} before the rest of the suite`;
  }

  /** Tries the study's open probes against those of these tests that have not been heard yet. */
  async #follow(tests: TestResult[]): Promise<Circle | undefined> {
    const study = this.#study;
    const unheard = study?.inquiry.unheard(tests) ?? [];
    if (!study || study.stopped || unheard.length === 0) return undefined;
    const hear = async (): Promise<Circle> => {
      const circle = await study.inquiry.listen(unheard);
      await study.inquiry.probe(circle, study.probes);
      return circle;
    };
    return unlessUnmeasured<Circle | undefined>(hear, (why) => void Object.assign(study, { stopped: why }));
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
