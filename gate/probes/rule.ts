import type { Reason } from '../../base/outcome.ts';
import type { Envelope } from '../envelope.ts';
import type { Hold } from '../integrity/index.ts';
import { type Ruling, when } from '../ruling.ts';
import type { ProbeEvidence } from './evidence.ts';
import { gapAt } from './places.ts';

export interface ProbeTerms {
  /** `--prove tested`. */
  strict: boolean;
  /** Whether the worker gets another turn. What is sent back to it is otherwise held. */
  canRepair: boolean;
  disputes?: Envelope['harmless_probes'];
}

/** The one kind of static hold that probes can answer. */
export const LIFTABLE = 'assertion_changed';

const HOLLOW =
  'The new tests notice nothing: they pass with wrong return values and every other probe, and none shows a fault in the base. ' +
  'Assert on what the code returns or does.';

export function ruleOnProbes(
  probes: ProbeEvidence | undefined,
  { strict, canRepair, disputes = [] }: ProbeTerms,
): Ruling {
  if (!probes) return {};
  const hollow = when(probes.new_tests === 'notice_nothing', 'tests_notice_nothing', HOLLOW);
  const doubts = strict ? gapAt([...probes.unconfirmed, ...probes.unconfirmed_lines], 'not every test was tried') : [];
  const gaps = [...probes.not_measured, ...doubts].map(
    ({ what, why }) => `Probes of ${what} were not measured, because ${why}.`,
  );
  if (!strict) return { rejects: hollow, notes: gaps };

  const untested: Reason[] = probes.unreached.map(({ path, line }) => ({
    code: 'line_unreached',
    path,
    message: `line ${line}: no test reaches it`,
  }));
  const disputed: Reason[] = [];
  for (const { path, line, change } of probes.survived) {
    const message = `line ${line}: no test notices ${change}`;
    const dispute = disputes.find((each) => each.path === path && each.line === line);
    if (dispute)
      disputed.push({
        code: 'probe_disputed',
        path,
        message: `${message}. The worker says that it changes nothing: ${dispute.why}`,
      });
    else untested.push({ code: 'probe_survived', path, message });
  }
  const showsNothing =
    probes.caught + untested.length + disputed.length + gaps.length === 0 && probes.new_tests === 'none';
  const unmeasured = [
    ...gaps,
    ...(showsNothing ? ['Probes of the change were not measured, because none gave an answer.'] : []),
  ];
  return {
    rejects: [...hollow, ...(canRepair ? untested : [])],
    holds: [
      ...(canRepair ? [] : untested),
      ...disputed,
      ...unmeasured.map((message) => ({ code: 'probes_not_measured', message })),
    ],
  };
}

/** The static holds that the probes have not answered. */
export function stillHeld(holds: Hold[], probes: ProbeEvidence | undefined): Hold[] {
  const lifted = new Set(probes?.lifted.map(({ path, suites, test }) => [path, ...suites, test].join('\0')));
  const isLifted = ({ code, path, tests }: Hold): boolean =>
    code === LIFTABLE && tests?.every(({ title, suites }) => lifted.has([path, ...suites, title].join('\0'))) === true;
  return holds.filter((hold) => !isLifted(hold));
}

/** Empty lists must not be taken for a clean result, so evidence that shows nothing is not given as any. */
export function shown(probes: ProbeEvidence | undefined): ProbeEvidence | null {
  if (!probes) return null;
  const { caught, survived, unconfirmed, unconfirmed_lines, unreached, unprobed = [], lifted, new_tests } = probes;
  const lists = [survived, unconfirmed, unconfirmed_lines, unreached, unprobed, probes.removed ?? [], lifted];
  return caught > 0 || lists.some(({ length }) => length > 0) || new_tests === 'notice_nothing' ? probes : null;
}
