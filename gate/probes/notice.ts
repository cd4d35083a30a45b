import { groupBy } from '../integrity/lists.ts';
import { keyOf } from '../tests/identity.ts';
import type { Attempt, Finding } from './attempt.ts';
import { OUT_OF_HAND, OUT_OF_TIME, Unmeasured } from './bench.ts';
import { attemptOn, type Circle, type Inquiry } from './inquiry.ts';
import { isProbe } from './order.ts';
import type { Site } from './sites.ts';
import { acrossFunctions, isNamed, type Subject } from './subject.ts';

const FIRST_PROBES = 8;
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

const reachedIn = ({ inquiry, circle }: Examination): Site[] =>
  inquiry.lab.sites.filter(({ id }) => circle.tests.has(id));

/** The probes that speak for the code that new tests reach: those in the functions that they name. */
export function subjectProbes(examination: Examination): Site[] {
  const reached = reachedIn(examination).filter(isProbe);
  const named = reached.filter((site) => isNamed(site, examination.subject));
  const theirs = named.length > 0 ? named : reached.filter(({ id }) => examination.circle.inTests.has(id));
  return acrossFunctions(theirs).slice(0, FIRST_PROBES);
}

/**
 * Whether new tests that have caught nothing so far catch anything at all. To say no rejects them, so they get many
 * more chances first, and any doubt throws `Unmeasured`.
 */
export async function noticesAnything(examination: Examination): Promise<boolean> {
  const { inquiry, circle, subject } = examination;
  const { asserts } = inquiry;
  const reached = reachedIn(examination);
  const isTheirs = (site: Site): boolean => isNamed(site, subject) || (subject.isWhole && circle.inTests.has(site.id));
  const tried = [...inquiry.fates].map(([site, fate]): Tried => ({ sites: [site], fate }));
  const catches = async (wanted: (Attempt | undefined)[]): Promise<boolean> => {
    const attempts = wanted.filter((attempt) => attempt !== undefined);
    const findings = await inquiry.lab.try(attempts);
    tried.push(...findings.map(({ fate }, at) => ({ sites: attempts[at]?.sites ?? [], fate })));
    // With no test among the failures, it was a hook that caught it.
    const isTheirCatch = ({ failures }: Finding): boolean =>
      failures.length === 0 || failures.some((test) => inquiry.noticed(test));
    return findings.some((finding) => finding.fate === 'caught' && isTheirCatch(finding));
  };

  // All the rest of a kind are tried at once. Where that only crashes, some are tried alone.
  const untried = reached.filter((site) => (isProbe(site) || site.kind === 'error') && !inquiry.fates.has(site));
  // What runs as the code loads would stop every test before it began, so that is kept apart.
  const kinds = [...groupBy(untried, ({ id, kind }) => (circle.outsideTests.has(id) ? 'loading' : kind)).values()];
  const results = attemptOn(
    circle,
    reached.filter((site) => site.kind === 'result' && isTheirs(site)),
  );
  const nudges = NUDGES.map((nudge) => results && { ...results, nudge });
  if (await catches([...kinds.map((sites) => attemptOn(circle, sites)), ...nudges])) return true;
  const crashed = tried.flatMap(({ sites, fate }) =>
    ['broke', 'caught'].includes(fate) && sites.length > 1 ? sites : [],
  );
  const open = acrossFunctions([...new Set(crashed)].filter((site) => !inquiry.fates.has(site)));
  const isAsserting = circle.members.some(asserts);
  const likeliest = new Set([...open.filter((site) => isNamed(site, subject)), ...open]);
  const alone = [...likeliest].slice(0, LAST_PROBES[isAsserting ? 'asserting' : 'others']);
  if (await catches(alone.map((site) => attemptOn(circle, [site])))) return true;

  if (tried.some(({ fate }) => fate === 'unfinished')) throw new Unmeasured(`${OUT_OF_TIME}, or a test hung`);
  if (inquiry.outOfHand.size > 0) throw new Unmeasured(OUT_OF_HAND);
  // For a call that throws, the error is the result. Its words may well go unchecked by a test that expects it.
  const outcomes = ['result', 'throw', ...(isAsserting ? [] : ['error'])];
  const missed = tried.flatMap(({ sites, fate }) => (fate === 'survived' ? sites : []));
  if (!missed.some((site) => outcomes.includes(site.kind) && isTheirs(site)))
    throw new Unmeasured('they reach no return value that can be probed');
  const reaching = new Set([...circle.tests.values()].flat().map(keyOf));
  const elsewhere = circle.members.find((test) => !reaching.has(keyOf(test)) && asserts(test));
  if (elsewhere) throw new Unmeasured(`"${elsewhere.name}" reaches no code that can be probed`);
  if (TYPE_ASSERTIONS.some((word) => subject.words.has(word))) throw new Unmeasured('they make assertions about types');
  return false;
}

interface Tried extends Pick<Attempt, 'sites'>, Pick<Finding, 'fate'> {}
