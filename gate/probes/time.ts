import { cpus, loadavg } from 'node:os';

/** How long after the probes began each kind of step may still run. */
export interface Allowance {
  /** Whether new tests notice anything, and whether reworked ones are as strong. */
  verdict: number;
  /** The same, for new tests with no assertion in sight. It is more, since it is likely to end in a rejection. */
  suspectVerdict: number;
  /** The findings from the tests that the change brought or edited. */
  changedTests: number;
  otherTests: number;
}

const LEAST_MS = 10_000;
const STRICT_FACTOR = 10;
const SUSPECT_FACTOR = 4;
const MOST_CROWDING = 4;

/** `askedMs` is `--probe-time`, and `strict` is `--prove tested`. */
export function allowance(suiteMs: number, strict: boolean, askedMs?: number): Allowance {
  // On a crowded machine the same work takes longer, and a hollow test must not get through for that.
  const crowding = Math.min(Math.max((loadavg()[0] ?? 0) / (cpus().length || 1), 1), MOST_CROWDING);
  const verdict = askedMs ?? Math.max(crowding * LEAST_MS, suiteMs / 2) * (strict ? STRICT_FACTOR : 1);
  // Findings that decide nothing should not keep a person waiting for much more than a long suite does.
  const isThrifty = askedMs === undefined && !strict && suiteMs >= LEAST_MS;
  const suspectVerdict = askedMs === undefined && !strict ? SUSPECT_FACTOR * verdict : verdict;
  return {
    verdict,
    suspectVerdict,
    changedTests: isThrifty ? suiteMs / 2 : verdict,
    otherTests: isThrifty ? suiteMs / 3 : verdict,
  };
}
