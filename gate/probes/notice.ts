import { groupBy } from '../integrity/lists.ts';
import type { TestResult } from '../results/report.ts';
import { keyOf } from '../tests/identity.ts';
import { OUT_OF_TIME, Unmeasured } from './bench.ts';
import { attemptOn, type Circle, type Inquiry } from './inquiry.ts';
import { isProbe } from './order.ts';
import type { Site } from './sites.ts';
import { acrossFunctions, isNamed, type Subject } from './subject.ts';

const FIRST_PROBES = 8;
const SECOND_PROBES = 10;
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
  const fates = [...inquiry.fates];
  const tryOut = async (groups: Site[][]): Promise<boolean> => {
    const attempts = groups.flatMap((sites) => attemptOn(circle, sites) ?? []);
    const findings = await inquiry.lab.try(attempts);
    for (const [at, { fate }] of findings.entries())
      for (const site of attempts[at]?.sites ?? []) fates.push([site, fate]);
    return findings.some(({ fate }) => fate === 'caught');
  };
  // All the rest of a kind are tried at once. Where that only crashes, some are tried alone.
  const untried = reached.filter((site) => !inquiry.fates.has(site));
  const kinds = [...groupBy(untried, ({ kind }) => kind).values()];
  if (await tryOut(kinds)) return true;
  const crashed = new Set(fates.flatMap(([site, fate]) => (fate === 'broke' ? site : [])));
  const open = acrossFunctions(
    kinds
      .filter(({ length }) => length > 1)
      .flat()
      .filter((site) => crashed.has(site)),
  );
  const alone = new Set([...open.filter((site) => isNamed(site, subject)), ...open]);
  if (await tryOut([...alone].slice(0, SECOND_PROBES).map((site) => [site]))) return true;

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
