import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import fc from 'fast-check';
import { BIN, cliJson } from '../support/cli.ts';
import { tempDir } from '../support/repo.ts';
import type { World } from './world.ts';

const PRELOAD = fileURLToPath(new URL('preload.cjs', import.meta.url));

const chances = fc.record({ when: fc.noBias(fc.nat(9999)), how: fc.noBias(fc.nat(9999)) });

/** `when` places the fault among a command's steps, and `how` chooses among its forms. */
export function draw(seed: number) {
  const [{ when, how }] = fc.sample(chances, { seed, numRuns: 1 });
  return { stepOf: (steps: number) => Math.floor((when / 10_000) * steps), how };
}

export const pick = <T>(items: T[], how: number) => items[how % items.length];

export const USER_LOCKS = ['index', 'config', 'HEAD', 'packed-refs', 'refs/heads/main'].map(
  (name) => `.git/${name}.lock`,
);

/** Another git holds the job's branch, and lets go after a moment. */
const HOLD_BRANCH = `for job in $(ls "$AGY_GATE_HOME/jobs"); do lock=.git/refs/heads/agy/$job.lock
  mkdir -p .git/refs/heads/agy; (set -C; : > $lock) && (sleep 0.5; rm $lock) >/dev/null 2>&1 & done`;

/** A holder in another container takes every shared claim, and has been silent for nearly too long. */
const HOLD_CLAIMS = `since=$(node -p 'new Date(Date.now() - 14500).toISOString()')
  for claim in "$AGY_GATE_HOME"/locks/* "$AGY_GATE_HOME"/seats/*; do
  ln -s 'elsewhere|1|1' "$claim/1000" && touch -h -d $since "$claim/1000"; done`;

/** What the preload is to do, by kind of fault. Damage follows a crash, and a flood comes from the commands. */
export const FAULTS = {
  SIGKILL: (how: number) => ({ signal: 'SIGKILL', delayMs: how % 150 }),
  'Ctrl-C': (how: number) => ({ signal: 'SIGINT', group: true, delayMs: how % 20 }),
  'a full disk': (how: number) => ({ fullFor: pick([1, 4, 1e6], how) }),
  'a held lock': (how: number) => ({ script: pick([`touch ${USER_LOCKS.join(' ')}`, HOLD_BRANCH, HOLD_CLAIMS], how) }),
  'a damaged record': () => ({ signal: 'SIGKILL', delayMs: 0 }),
  'a flood': () => ({}),
};

export type Fault = keyof typeof FAULTS;

/** Runs the built command in a process group of its own, as a terminal would. */
export async function runWithFault({ options }: Pick<World, 'options'>, args: string[], fault: object = {}) {
  const trace = join(tempDir(), 'trace');
  const NODE_OPTIONS = `--max-old-space-size=256 --require ${JSON.stringify(PRELOAD)}`;
  const env = { ...options.env, NODE_OPTIONS, FAULT: JSON.stringify({ ...fault, trace }) };
  const argv = [BIN, ...args, '--json'];
  const { exitCode, stdout, timedOut } = await execa(process.execPath, argv, {
    ...options,
    env,
    input: '',
    detached: true,
    reject: false,
    timeout: 45_000,
    killSignal: 'SIGKILL',
  });
  if (timedOut) throw new Error(`It hung after:\n${readFileSync(trace, 'utf8').slice(-500)}`);
  const waited = args.includes('--background') && (await cliJson(['wait', JSON.parse(stdout).job], options));
  const steps = readFileSync(trace, 'utf8').trimEnd().split('\n');
  return waited ? { exitCode: waited.exit, stdout: JSON.stringify(waited), steps } : { exitCode, stdout, steps };
}

/** Cuts, empties or zeroes one of the files that we keep, and gives its name. */
export function damageRecord({ agy }: World, how: number): string | undefined {
  const within = (folder: string) =>
    (existsSync(folder) ? readdirSync(folder) : []).sort().map((name) => join(folder, name));
  const [jobs, slots, cache] = ['jobs', 'workspaces', 'cache'].map((name) => within(join(agy.env.AGY_GATE_HOME, name)));
  const records = [...jobs, ...slots].flatMap(within).concat(cache);
  const path = pick(
    records.filter((file) => /(\.json|\/index)$/.test(file)),
    how,
  );
  if (path === undefined) return undefined;
  const bytes = readFileSync(path);
  writeFileSync(path, pick([bytes.subarray(0, bytes.length / 2), '', Buffer.alloc(bytes.length)], how >> 6));
  return path.split('/').at(-1);
}
