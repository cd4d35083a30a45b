import { isDocument } from '../documents.ts';
import type { Integrity } from '../integrity/index.ts';
import type { ObservedRun, TestResult } from '../results/report.ts';
import { someOf } from '../ruling.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { commandsForTests } from '../tests/on-base.ts';
import type { Trial } from '../trial.ts';
import { changedCode, isBuilt, isGenerated, isProduct, MOST_FILES } from './changed.ts';
import type { Gap, ProbeEvidence } from './evidence.ts';
import { Inquiry } from './inquiry.ts';
import type { Source } from './instrument.ts';
import { Lab } from './lab.ts';
import { languageOf } from './languages/index.ts';
import { linesOf } from './lines.ts';
import { NewTests } from './new-tests.ts';
import { chooseProbes } from './order.ts';
import { gapAt } from './places.ts';
import { liftable } from './rework.ts';
import { Rig, unlessUnmeasured } from './rig.ts';
import { isMark } from './spots.ts';
import { Study } from './study.ts';
import { type Allowance, allowance } from './time.ts';

export interface ProbeRequest {
  /** The candidate's verifiers, which have passed. */
  runs: ObservedRun[];
  tests?: TestEvidence;
  integrity?: Integrity;
  /** Held tests whose old version fails on the new source. */
  outdated: TestResult[];
  /** Files that are no part of the work. */
  scratch: string[];
  /** `--prove tested`. */
  strict: boolean;
  /** `--probe-time`. */
  timeMs?: number;
}

/** So many probes of the change are put to new tests before the code beneath them is. */
const DECIDING_PROBES = 12;
const NOTHING: ProbeEvidence = {
  of: 'change',
  caught: 0,
  survived: [],
  unconfirmed: [],
  unconfirmed_lines: [],
  unreached: [],
  unprobed: [],
  caught_lines: [],
  not_measured: [],
  new_tests: 'none',
  lifted: [],
};

/** Finds whether the tests would notice if the change were wrong. Gives nothing if probes are off, or no code changed. */
export async function gatherProbes(trial: Trial, request: ProbeRequest): Promise<ProbeEvidence | undefined> {
  const { runs, tests, strict, timeMs } = request;
  const suiteMs = runs.reduce((sum, { duration_ms }) => sum + duration_ms, 0);
  // That the tests gave no results is said already.
  if (!strict && (timeMs === 0 || !tests)) return undefined;
  const { sources, removed, tooMany } = await changedCode(trial, request.scratch);
  const needsEvidence = strict && !trial.changes.every(({ path }) => isDocument(path));
  if (sources.length + removed.length === 0 && !tests?.added.length && !needsEvidence) return undefined;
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
    return { ...(await gather({ ...request, rig, time, tests, changed: sources, testsMs })), removed };
  } finally {
    rig.close();
  }
}

interface Given extends Pick<ProbeRequest, 'integrity' | 'outdated'> {
  rig: Rig;
  time: Allowance;
  tests: TestEvidence;
  changed: Required<Source>[];
  /** How long the whole suite took. */
  testsMs: number;
}

/** Spends the time on what decides a verdict first, then on the changed tests, then on the others. */
async function gather(given: Given): Promise<ProbeEvidence> {
  const { rig, time, tests, integrity, outdated, changed, testsMs } = given;
  const gaps: Gap[] = [];
  const measure = <T>(what: string, step: () => Promise<T>) =>
    unlessUnmeasured(step, (why) => gaps.push({ what, why }));

  const lifted = integrity && (await unlessUnmeasured(() => liftable(rig, integrity, tests, outdated)));
  const ofChange = await measure('the changed lines', () => studyChange(given, gaps));
  const added = new NewTests(tests);
  const changedTests = [...added.results, ...tests.edited.filter(({ status }) => status === 'passed')];
  rig.allow(added.isDecided ? time.changedTests : added.looksHollow ? time.suspectVerdict : time.verdict);
  const first = ofChange?.probes.slice(0, added.isDecided ? Infinity : DECIDING_PROBES) ?? [];
  const circle = await ofChange?.follow(changedTests, first);
  const newTests = await measure('the new tests', () => added.judge(rig, changed, ofChange));

  rig.allow(time.changedTests);
  // A verdict on the new tests is not put in doubt by probes that only a quick machine would come to.
  const later = ofChange?.probes.splice(first.length) ?? [];
  if (newTests !== 'notice_nothing') {
    ofChange?.probes.push(...later);
    if (circle) await ofChange?.inquiry.probe(circle, later);
  }
  if (changedTests.length > 0) rig.allow(time.otherTests);
  const study = ofChange ?? added.study;
  await study?.widen(rig, testsMs);
  const lines = study && linesOf(study, changed.some(isBuilt));
  return {
    ...NOTHING,
    ...lines,
    not_measured: [...gaps, ...(lines?.not_measured ?? [])],
    new_tests: newTests ?? 'not_measured',
    lifted: lifted ?? [],
  };
}

/** Adds to `gaps` the changed code that can have no probes. Gives nothing if that is all of it. */
async function studyChange({ rig, tests, changed }: Given, gaps: Gap[]): Promise<Study | undefined> {
  const product = changed.filter(({ path, text }) => isProduct(path) && !isGenerated(text));
  const foreign = product.flatMap(({ path }) => (languageOf(path) ? [] : path));
  if (foreign.length > 0) gaps.push({ what: someOf(foreign), why: 'that language has no probes' });
  const spoken = product.filter(({ path }) => languageOf(path));
  const lab = await Lab.open(rig, spoken);
  const linesIn = (key: 'constants' | 'unparsed') =>
    lab.files.flatMap((file) => file[key].map((line) => ({ path: file.path, line })));
  gaps.push(
    ...gapAt(linesIn('constants'), 'the compiler evaluates it'),
    ...gapAt(linesIn('unparsed'), 'it could not be parsed'),
  );
  if (lab.spots.length === 0) return undefined;
  return new Study('change', new Inquiry(lab, tests), chooseProbes(lab.spots), lab.spots.filter(isMark));
}
