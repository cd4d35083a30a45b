import type { TestResult } from '../results/report.ts';
import { keyOf } from '../tests/identity.ts';
import { OUT_OF_TIME, Unmeasured } from './bench.ts';
import { attemptOn, type Circle, type Inquiry } from './inquiry.ts';
import { isProbe } from './order.ts';
import type { Site } from './sites.ts';
import { acrossFunctions, isNamed, type Subject } from './subject.ts';

const FIRST_PROBES = 10;
const SECOND_PROBES = 14;
/** Assertions for the compiler, which no run can fail. */
const TYPE_ASSERTIONS = ['expectTypeOf', 'assertType', 'expectType', 'assert_type', 'reveal_type'];

/** Probes the code that new tests reach. Gives the probes that speak for it: those in the functions that they name. */
export async function probeSubject(inquiry: Inquiry, circle: Circle, subject: Subject): Promise<Site[]> {
  const reached = inquiry.lab.sites.filter((site) => isProbe(site) && circle.tests.has(site.id));
  const named = reached.filter((site) => isNamed(site, subject));
  const probes = acrossFunctions(named.length > 0 ? named : reached.filter(({ id }) => circle.inTests.has(id))).slice(
    0,
    FIRST_PROBES,
  );
  await inquiry.probe(circle, probes);
  return probes;
}

/**
 * Whether new tests that have caught nothing so far catch anything at all. To say no rejects them, so they get many
 * more chances first, and any doubt throws `Unmeasured`.
 */
export async function noticesAnything(
  inquiry: Inquiry,
  circle: Circle,
  subject: Subject,
  asserts: (test: TestResult) => boolean,
): Promise<boolean> {
  const reached = inquiry.lab.sites.filter((site) => isProbe(site) && circle.tests.has(site.id));
  const untried = acrossFunctions(reached).filter((site) => !inquiry.fates.has(site));
  const named = untried.filter((site) => isNamed(site, subject));
  const singles = [...new Set([...named, ...untried])].slice(0, SECOND_PROBES);
  // What there is no room to try alone is tried together with its kind.
  const rest = reached.filter((site) => !inquiry.fates.has(site) && !singles.includes(site));
  const groups = [...new Set(rest.map(({ kind }) => kind))].map((kind) => rest.filter((site) => site.kind === kind));
  const attempts = [...groups, ...singles.map((site) => [site])].flatMap((sites) => attemptOn(circle, sites) ?? []);
  const findings = await inquiry.lab.try(attempts);
  if (findings.some(({ fate }) => fate === 'caught')) return true;

  const fates = [
    ...inquiry.fates,
    ...findings.flatMap(({ fate }, at) => attempts[at]?.sites.map((site) => [site, fate] as const) ?? []),
  ];
  if (fates.some(([, fate]) => fate === 'unfinished')) throw new Unmeasured(`${OUT_OF_TIME}, or a test hung`);
  const isTheirs = (site: Site): boolean => isNamed(site, subject) || (subject.isWhole && circle.inTests.has(site.id));
  if (!fates.some(([site, fate]) => site.kind === 'result' && fate === 'survived' && isTheirs(site)))
    throw new Unmeasured('they reach no return value that can be probed');
  const reaching = new Set([...circle.tests.values()].flat().map(keyOf));
  const elsewhere = circle.members.find((test) => !reaching.has(keyOf(test)) && asserts(test));
  if (elsewhere) throw new Unmeasured(`"${elsewhere.name}" reaches no code that can be probed`);
  if (TYPE_ASSERTIONS.some((word) => subject.words.has(word))) throw new Unmeasured('they make assertions about types');
  return false;
}
