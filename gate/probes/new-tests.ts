import { belongsToTests } from '../integrity/roles.ts';
import type { TestResult } from '../results/report.ts';
import { declarationFinder } from '../tests/declarations.ts';
import type { TestEvidence } from '../tests/evidence.ts';
import { keyOf } from '../tests/identity.ts';
import type { TriedTest } from '../tests/on-base.ts';
import type { ProbeEvidence } from './evidence.ts';
import { lackedInterface } from './failures.ts';
import { Inquiry } from './inquiry.ts';
import type { Source } from './instrument.ts';
import { Lab } from './lab.ts';
import { noticesAnything, subjectProbes } from './notice.ts';
import { OUT_OF_TIME, type Rig, Unmeasured } from './rig.ts';
import { Study } from './study.ts';
import { subjectOf } from './subject.ts';
import { changedText, textsOf } from './test-texts.ts';

/** The tests that a change adds, and whether they notice anything. */
export class NewTests {
  readonly results: TestResult[];
  /** Where the change has no line to report on, the study of the code that these tests are for. */
  study?: Study;
  readonly #tests: TestEvidence;
  readonly #onBase: TriedTest[];

  constructor(tests: TestEvidence) {
    this.#tests = tests;
    this.results = tests.added.filter(({ status }) => status === 'passed');
    const keys = new Set(this.results.map(keyOf));
    this.#onBase = tests.onBase.filter((test) => keys.has(keyOf(test)));
  }

  /** Whether the verdict on them needs no probe. */
  get isDecided(): boolean {
    return this.results.length === 0 || this.#onBase.some((test) => test.on_base === 'fails' && !lackedInterface(test));
  }

  /** Whether none has an assertion in its own code. A helper may still have one. */
  get looksHollow(): boolean {
    const { fresh } = this.#tests.declarations;
    return fresh.length > 0 && fresh.every(({ assertions }) => assertions === 0);
  }

  /** `ofChange` is the study of the changed lines, which has heard these tests. */
  async judge(rig: Rig, changed: Required<Source>[], ofChange?: Study): Promise<ProbeEvidence['new_tests']> {
    const { results } = this;
    if (results.length === 0) return 'none';
    const caughtBy = (inquiry?: Inquiry): boolean => results.some((test) => inquiry?.catchers.has(keyOf(test)));
    if (this.isDecided || caughtBy(ofChange?.inquiry)) return 'notice';
    const wasCutShort = [...(ofChange?.inquiry.fates.values() ?? [])].includes('unfinished');

    const sourceOf = declarationFinder(this.#tests.declarations.after);
    const declared = [...new Set(results.flatMap((test) => sourceOf(test) ?? []))];
    const changedTests = changed.filter(({ path }) => belongsToTests(path) || path.endsWith('.rs')).map(changedText);
    const texts = [...(await textsOf(rig.trial, rig.trial.tree, declared)), ...changedTests];
    const subject = await subjectOf(rig.trial, texts);
    const inquiry = new Inquiry(await Lab.open(rig, subject.sources), this.#tests);
    if (inquiry.lab.spots.length === 0) throw new Unmeasured('they reach no code that can be probed');
    const examination = { inquiry, circle: await inquiry.listen(results), subject };
    if (examination.circle.flaw) throw new Unmeasured(examination.circle.flaw);
    if (!ofChange) {
      this.study = new Study('subject', inquiry, subjectProbes(examination));
      await inquiry.probe(examination.circle, this.study.probes);
    }
    if (caughtBy(inquiry) || (await noticesAnything(examination))) return 'notice';
    if (wasCutShort) throw new Unmeasured(`${OUT_OF_TIME}, or a test hung`);
    if (this.#onBase.length === 0 || this.#onBase.some(({ on_base }) => ['hangs', 'not_measured'].includes(on_base)))
      throw new Unmeasured('they could not be tried on the base');
    return 'notice_nothing';
  }
}
