import type { Reason } from '../../base/outcome.ts';
import { type Ruling, when } from '../ruling.ts';
import type { ProbeEvidence } from './evidence.ts';

/** The worker's answer that the wrong version of a line does what the right one does. */
export interface Dispute {
  path: string;
  line: number;
  why: string;
}

export interface ProbeTerms {
  /** `--prove tested`. */
  strict: boolean;
  /** Whether the worker gets another turn. What is sent back to it is otherwise held. */
  canRepair: boolean;
  disputes?: Dispute[];
}

const HOLLOW =
  'The new tests notice nothing: they pass with wrong return values and every other probe, and none fails on the base. ' +
  'Assert on what the code returns or does.';

export function ruleOnProbes(probes: ProbeEvidence | undefined, { strict, canRepair, disputes = [] }: ProbeTerms): Ruling {
  if (!probes) return {};
  const hollow = when(probes.new_tests === 'notice_nothing', 'tests_notice_nothing', HOLLOW);
  if (!strict) return { rejects: hollow };

  const untested: Reason[] = probes.unreached.map(({ path, line }) => ({ code: 'line_unreached', path, message: `line ${line}: no test reaches it` }));
  const disputed: Reason[] = [];
  for (const { path, line, change } of probes.survived) {
    const message = `line ${line}: no test notices ${change}`;
    const dispute = disputes.find((each) => each.path === path && each.line === line);
    if (dispute) disputed.push({ code: 'probe_disputed', path, message: `${message}. The worker says that it changes nothing: ${dispute.why}` });
    else untested.push({ code: 'probe_survived', path, message });
  }
  const gaps = probes.not_measured.map(({ what, why }) => `Not measured: ${what}, because ${why}.`);
  const showsNothing = probes.caught + untested.length + disputed.length + gaps.length + hollow.length === 0;
  const unmeasured = [...gaps, ...(showsNothing ? ['Not measured: no probe of the change gave an answer.'] : [])];
  return {
    rejects: [...hollow, ...(canRepair ? untested : [])],
    holds: [...(canRepair ? [] : untested), ...disputed, ...unmeasured.map((message) => ({ code: 'probes_not_measured', message }))],
  };
}

/** The static holds that the probes have not answered. */
export function stillHeld<T extends Reason>(holds: T[], probes: ProbeEvidence | undefined): T[] {
  const isLifted = ({ code, path, message }: Reason): boolean =>
    probes?.lifted.some((each) => each.code === code && each.path === path && each.message === message) ?? false;
  return holds.filter((hold) => !isLifted(hold));
}
