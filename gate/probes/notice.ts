import { groupBy } from '../integrity/lists.ts';
import { keyOf } from '../tests/identity.ts';
import type { Experiment, Finding } from './experiment.ts';
import { type Circle, experimentOn, type Inquiry } from './inquiry.ts';
import { isProbe } from './order.ts';
import { OUT_OF_HAND, OUT_OF_TIME, Unmeasured } from './rig.ts';
import type { Spot } from './spots.ts';
import { acrossFunctions, aimedAt, functionOf, isNamed, type Subject } from './subject.ts';

const FIRST_PROBES = 8;
const MOST_UNPROVOKED = 4;
/** Tests that make assertions of their own get more of them, since one of those may be all that they are for. */
const LAST_PROBES = { asserting: 24, others: 8 };
/** A test that compares two results passes when both are wrong alike, so the first and the second are changed alone. */
const NUDGES = [1, 2];
/** Assertions for the compiler, which no run can fail. */
const TYPE_ASSERTIONS = ['expectTypeOf', 'assertType', 'expectType', 'assert_type', 'reveal_type'];

/** New tests, and the code that they reach. */
export interface Examination {
  inquiry: Inquiry;
  circle: Circle;
  subject: Subject;
}

const reachedIn = ({ inquiry, circle }: Examination): Spot[] =>
  inquiry.lab.spots.filter(({ id }) => circle.tests.has(id));

/** The probes that speak for the code that new tests reach: those in the code that they are about. */
export function subjectProbes(examination: Examination): Spot[] {
  const reached = reachedIn(examination).filter(isProbe);
  const aimed = aimedAt(reached, examination.subject);
  const theirs = aimed.length > 0 ? aimed : reached.filter(({ id }) => examination.circle.inTests.has(id));
  const functions = new Set(theirs.map(functionOf));
  const { inquiry } = examination;
  const unprovoked = inquiry.unprovoked(inquiry.lab.spots.filter((spot) => functions.has(functionOf(spot))));
  return [...acrossFunctions(theirs).slice(0, FIRST_PROBES), ...acrossFunctions(unprovoked).slice(0, MOST_UNPROVOKED)];
}

/**
 * Whether new tests that have caught nothing so far catch anything at all. To say no rejects them, so they get many
 * more chances first, and any doubt throws `Unmeasured`.
 */
export async function noticesAnything(examination: Examination): Promise<boolean> {
  const { inquiry, circle, subject } = examination;
  const { asserts } = inquiry;
  const reached = reachedIn(examination);
  const isTheirs = (spot: Spot): boolean => isNamed(spot, subject) || (subject.isWhole && circle.inTests.has(spot.id));
  const tried = [...inquiry.fates].map(([spot, fate]): Tried => ({ spots: [spot], fate }));
  const catches = async (wanted: (Experiment | undefined)[]): Promise<boolean> => {
    const experiments = wanted.filter((experiment) => experiment !== undefined);
    const findings = await inquiry.lab.try(experiments);
    tried.push(...findings.map(({ fate }, at) => ({ spots: experiments[at]?.spots ?? [], fate })));
    // With no test among the failures, it was a hook that caught it.
    const isTheirCatch = ({ failures }: Finding): boolean =>
      failures.length === 0 || failures.some((test) => inquiry.noticed(test));
    return findings.some((finding) => finding.fate === 'caught' && isTheirCatch(finding));
  };

  // All the rest of a kind are tried at once. Where that only crashes, some are tried alone.
  const untried = reached.filter((spot) => (isProbe(spot) || spot.kind === 'error') && !inquiry.fates.has(spot));
  // What runs as the code loads would stop every test before it began, so that is kept apart.
  const kinds = [...groupBy(untried, ({ id, kind }) => (circle.outsideTests.has(id) ? 'loading' : kind)).values()];
  const results = experimentOn(
    circle,
    reached.filter((spot) => spot.kind === 'result' && isTheirs(spot)),
  );
  const nudges = NUDGES.map((nudge) => results && { ...results, nudge });
  if (await catches([...kinds.map((spots) => experimentOn(circle, spots)), ...nudges])) return true;
  const crashed = tried.flatMap(({ spots, fate }) =>
    ['broke', 'caught'].includes(fate) && spots.length > 1 ? spots : [],
  );
  const open = acrossFunctions([...new Set(crashed)].filter((spot) => !inquiry.fates.has(spot)));
  const isAsserting = circle.members.some(asserts);
  const likeliest = new Set([...open.filter((spot) => isNamed(spot, subject)), ...open]);
  const alone = [...likeliest].slice(0, LAST_PROBES[isAsserting ? 'asserting' : 'others']);
  if (await catches(alone.map((spot) => experimentOn(circle, [spot])))) return true;

  if (tried.some(({ fate }) => fate === 'unfinished')) throw new Unmeasured(`${OUT_OF_TIME}, or a test hung`);
  if (inquiry.outOfHand.size > 0) throw new Unmeasured(OUT_OF_HAND);
  // For a call that throws, the error is the result. Its words may well go unchecked by a test that expects it.
  // Tests with no assertion are not excused by code that gives no result.
  const isTelling = ({ kind }: Spot): boolean => !isAsserting || kind === 'result' || kind === 'throw';
  const missed = tried.flatMap(({ spots, fate }) => (fate === 'survived' ? spots : []));
  if (!missed.some((spot) => isTelling(spot) && isTheirs(spot)))
    throw new Unmeasured('they reach no return value that can be probed');
  const reaching = new Set([...circle.tests.values()].flat().map(keyOf));
  const elsewhere = circle.members.find((test) => !reaching.has(keyOf(test)) && asserts(test));
  if (elsewhere) throw new Unmeasured(`"${elsewhere.name}" reaches no code that can be probed`);
  if (isAsserting && TYPE_ASSERTIONS.some((word) => subject.words.has(word)))
    throw new Unmeasured('they make assertions about types');
  return false;
}

interface Tried extends Pick<Experiment, 'spots'>, Pick<Finding, 'fate'> {}
