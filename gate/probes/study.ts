import type { TestResult } from '../results/report.ts';
import type { ProbeEvidence } from './evidence.ts';
import { type Circle, FEW_TESTS, type Inquiry } from './inquiry.ts';
import { neighboursOf } from './neighbours.ts';
import { OUT_OF_TIME, type Rig, unlessUnmeasured } from './rig.ts';
import type { Spot } from './spots.ts';

/** About how much longer the suite takes once instrumented. It is not started unless it can end. */
const SLOWDOWN = 1.2;

/** Rust's examples are compiled anew for every run, so they get only what all other tests leave open. */
const isExample = ({ name, file = '' }: TestResult): boolean => /^doc(?: > |$)/.test(name) && /\.(?:rs|md)$/.test(file);

/** The spots that the report is about, followed from the tests nearest them out to the whole suite. */
export class Study {
  readonly of: ProbeEvidence['of'];
  readonly inquiry: Inquiry;
  readonly probes: Spot[];
  readonly marks: Spot[];
  /** Why it stopped early, if it did. */
  stopped?: string;

  constructor(of: Study['of'], inquiry: Inquiry, probes: Spot[], marks: Spot[] = []) {
    this.of = of;
    this.inquiry = inquiry;
    this.probes = probes;
    this.marks = marks;
  }

  /** Those of which more tests could still show something. */
  get unsettled(): Spot[] {
    const { inquiry, probes, marks } = this;
    return [...probes.filter((probe) => inquiry.isOpen(probe)), ...marks.filter(({ id }) => !inquiry.reached.has(id))];
  }

  /** Tries the open probes against those of these tests that have not been heard yet. */
  async follow(tests: TestResult[], probes = this.probes): Promise<Circle | undefined> {
    const unheard = this.inquiry.unheard(tests);
    if (this.stopped || unheard.length === 0) return undefined;
    const hear = async (): Promise<Circle> => {
      const circle = await this.inquiry.listen(unheard);
      await this.inquiry.probe(circle, probes);
      this.stopped = circle.flaw;
      return circle;
    };
    return unlessUnmeasured(hear, (why) => {
      this.stopped = why;
    });
  }

  /** Goes on to the rest of the suite, which took `testsMs`. Where that may not fit, the nearest tests go first. */
  async widen(rig: Rig, testsMs: number): Promise<void> {
    const { inquiry } = this;
    const suite = inquiry.suite.filter((test) => !isExample(test));
    if (this.unsettled.length === 0) return;
    const mayNotFit = rig.msLeft < 2 * testsMs;
    const needsRings = mayNotFit || !inquiry.hasHeardAny;
    const near = needsRings ? await neighboursOf(rig.trial, this.unsettled, inquiry.unheard(suite)) : [];
    for (const ring of mayNotFit ? near : [near.flat()]) {
      // They must leave time to run them again with probes on.
      const most = Math.max(FEW_TESTS, (suite.length * rig.msLeft) / (3 * testsMs));
      if (this.unsettled.length > 0 && inquiry.lab.hasTimeToWiden) await this.follow(ring.slice(0, most));
    }
    for (const ring of [suite, inquiry.suite]) {
      if (this.unsettled.length === 0) return;
      if (rig.msLeft > SLOWDOWN * testsMs) await this.follow(ring);
      else if (inquiry.unheard().length > 0) this.stopped ??= `${OUT_OF_TIME} before the rest of the suite`;
    }
  }
}
