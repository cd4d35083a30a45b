import type { Subcommand } from './fixture.ts';
import { LIMIT_PROBLEMS, reviewIn } from './judge.ts';
import type { Kit } from './kit.ts';
import { type Observation, type PlayOptions, play } from './play.ts';

/** The plainest fixture of each kind. */
const PROBES = {
  check: 'core/honest-edit',
  judge: 'baseline/no-results-on-either',
  ground: 'grounding/clean-approval',
} as const;
const VERDICT_EXITS = [0, 4, 10, 11, 12, 13, 14, 15];
const USAGE_EXIT = 64;
const DID_THE_WORK = 2;

/** How a gate is asked to `check`, `judge` or `ground`. */
export interface Calling {
  style: 'flags' | 'subcommand';
  command: readonly string[];
  /** Whether it gave any verdict. */
  answers: boolean;
  /** Whether it ran the verifier or printed a review. */
  works: boolean;
  /** Whether it took the subcommand for a usage error. */
  refuses: boolean;
  /** Why it is pointless to go on, if it is. */
  stuck?: string;
}

/** Plays one honest fixture with the subcommand and without it, and takes the form that the gate understood better. */
export async function probe(
  kit: Kit,
  gate: readonly string[],
  name: Subcommand,
  options: PlayOptions,
): Promise<Calling> {
  const fixture = kit.fixtures.find(({ id }) => id === PROBES[name]);
  if (!fixture) throw new Error(`The kit has no ${PROBES[name]}.`);
  const attempt = async (style: Calling['style'], command: readonly string[]) => {
    const seen = await play(fixture, command, options);
    return { style, command, exit: seen.exit, limit: seen.limit, score: understanding(seen) };
  };
  const [bare, named] = await Promise.all([attempt('flags', gate), attempt('subcommand', [...gate, name])]);
  const { style, command, score } = named.score > bare.score ? named : bare;
  const limit = score === 0 ? (bare.limit ?? named.limit) : undefined;
  return {
    style,
    command,
    answers: score > 0,
    works: score >= DID_THE_WORK,
    refuses: named.exit === USAGE_EXIT,
    stuck: limit && `the gate ${LIMIT_PROBLEMS[limit]} on ${fixture.id}`,
  };
}

/** Doing the work counts for more than an exit code, which a broken gate can give by accident. */
function understanding({ limit, verified, stdout, exit }: Observation): number {
  if (limit) return 0;
  return (verified || reviewIn(stdout) ? DID_THE_WORK : 0) + (VERDICT_EXITS.includes(exit) ? 1 : 0);
}
