import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { quote } from 'shell-quote';
import { type Fixture, type Subcommand, subcommandOf } from './fixture.ts';
import { problemsOf } from './judge.ts';
import type { Kit } from './kit.ts';
import { type PlayOptions, play } from './play.ts';
import { type Calling, probe } from './probe.ts';
import { type FixtureResult, levelScores, type Report, scoreOf } from './report.ts';

export const DEFAULT_TIMEOUT_MS = 15_000;
/** After this many fixtures have run out of time, the rest are wrong without being run. */
const MOST_TIMEOUTS = 6;
const MOST_AT_ONCE = 16;
const OUTPUT_KEPT = 2000;

export interface RunOptions {
  /** The gate's executable, and any arguments that always follow it. */
  gate: readonly string[];
  /** Without it the whole kit is run, apart from the levels whose command the gate lacks. */
  fixtures?: Fixture[];
  timeoutMs?: number;
  /** Keeps the folder of each fixture that the gate gets wrong. */
  keep?: boolean;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

type Callings = Partial<Record<Subcommand, Calling>>;

/** Puts a gate through the kit. */
export async function runKit(kit: Kit, options: RunOptions): Promise<Report> {
  const startedAt = Date.now();
  const { gate, fixtures = kit.fixtures, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const signal = options.signal && AbortSignal.any([options.signal]);
  if (signal) setMaxListeners(0, signal); // Every running gate listens to it.
  const callings: Callings = {};
  await Promise.all(
    [...new Set(fixtures.map(subcommandOf))].map(async (name) => {
      callings[name] = await probe(kit, gate, name, { timeoutMs, signal });
    }),
  );
  const results = await playAll(fixtures, callings, { ...options, timeoutMs, signal });
  return {
    version: 1,
    kit: { version: kit.version, sha256: kit.sha256 },
    gate: {
      command: gate,
      check: styleOf(callings.check),
      judge: styleOf(callings.judge),
      ground: styleOf(callings.ground),
    },
    ...scoreOf(results),
    duration_ms: Date.now() - startedAt,
    levels: levelScores(results, kit.fixtures),
    fixtures: results,
  };
}

function styleOf(calling: Calling | undefined): Calling['style'] | undefined {
  return calling?.answers ? calling.style : undefined;
}

/** The commands that the gate does not offer. One that it offers and gets wrong is not among them. */
function lacking({ check, judge, ground }: Callings): Subcommand[] {
  const isBare = styleOf(check) === 'flags';
  return [
    ...(judge && !judge.stuck && !judge.works && (isBare || judge.refuses) ? (['judge'] as const) : []),
    ...(ground && !ground.stuck && !ground.answers && isBare ? (['ground'] as const) : []),
  ];
}

function playAll(fixtures: Fixture[], callings: Callings, options: RunOptions & PlayOptions): Promise<FixtureResult[]> {
  const excused = options.fixtures ? [] : lacking(callings);
  let timeouts = 0;
  let done = 0;

  async function attempt(fixture: Fixture): Promise<FixtureResult> {
    const name = subcommandOf(fixture);
    const { command, stuck } = callings[name] as Calling;
    if (excused.includes(name)) return notRun(fixture, 'skipped', `the gate has no ${name} command`);
    if (stuck) return notRun(fixture, 'wrong', stuck);
    if (timeouts >= MOST_TIMEOUTS) return notRun(fixture, 'wrong', `the gate ran out of time ${MOST_TIMEOUTS} times`);
    const { result, timedOut } = await playOne(fixture, command, options);
    if (timedOut) timeouts++;
    return result;
  }

  const limit = pLimit(Math.min(availableParallelism() + 1, MOST_AT_ONCE));
  return limit
    .map(fixtures, async (fixture) => {
      const result = await attempt(fixture);
      options.onProgress?.(++done, fixtures.length);
      return result;
    })
    .finally(() => limit.clearQueue());
}

async function playOne(
  fixture: Fixture,
  command: readonly string[],
  options: RunOptions & PlayOptions,
): Promise<{ result: FixtureResult; timedOut: boolean }> {
  const startedAt = Date.now();
  const seen = await play(fixture, command, options, (each) => !!options.keep && problemsOf(fixture, each).length > 0);
  const { id, level, about } = fixture;
  const problems = problemsOf(fixture, seen);
  const common = { id, level, about, exit: seen.exit, problems, duration_ms: Date.now() - startedAt };
  if (problems.length === 0) return { result: { ...common, status: 'right' }, timedOut: false };
  const output = (seen.stdout + seen.stderr).slice(-OUTPUT_KEPT);
  const evidence = { command: quote([...command, ...seen.flags]), output, kept: seen.kept };
  return { result: { ...common, status: 'wrong', ...evidence }, timedOut: seen.limit === 'time' };
}

function notRun({ id, level, about }: Fixture, status: FixtureResult['status'], cause: string): FixtureResult {
  return { id, level, about, status, problems: [`not run: ${cause}`], duration_ms: 0 };
}
