import { closeSync, fstatSync, mkdtempSync, openSync, readSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { realPath, removeTree } from '../../base/files.ts';
import { observe } from '../results/observe.ts';
import type { ObservedRun, ObserveOptions } from '../results/report.ts';
import type { Stage } from '../runner.ts';
import type { Trial } from '../trial.ts';

/** One line of the log: in this run, this test came to this spot. */
export interface Hit {
  /** 0 in a process that did not inherit the switch. */
  run: number;
  /** A spot's id, or `*` and how many spots, or parts of values, the test has passed so far. */
  event: string;
  file: string;
  name: string;
}

/** The verifiers that the tests need, and those of them that run tests. */
export interface Commands {
  all: string[];
  tests: string[];
}

/** Why the probes stopped, as it completes "not measured, because …". */
export class Unmeasured extends Error {}

/** Gives nothing if it could not be measured, and tells why. */
export async function unlessUnmeasured<T>(
  measure: () => Promise<T>,
  tell?: (why: string) => void,
): Promise<T | undefined> {
  try {
    return await measure();
  } catch (error) {
    if (!(error instanceof Unmeasured)) throw error;
    tell?.(error.message);
    return undefined;
  }
}

export const OUT_OF_TIME = 'the time for them (`--probe-time`) ran out';
export const OUT_OF_HAND = 'a test runs it in a process where no probe can be switched on';
const LONGEST_LOG = 2 ** 27;

/** Runs instrumented trees, one at a time, in the sandbox and within the time for probes. */
export class Rig {
  readonly trial: Trial;
  readonly log: string;
  readonly #commands: Commands;
  readonly #began = Date.now();
  readonly #folder = realPath(mkdtempSync(join(tmpdir(), 'agy-gate-probes-')));
  /** Opened before any of the candidate's code runs, which could put something else at its path. */
  readonly #descriptor: number;
  #timeMs: number;
  #read = 0;
  #runs = 0;
  #staged?: { tree: string; stage: Stage; commands: string[] };

  constructor(trial: Trial, commands: Commands, timeMs: number) {
    this.trial = trial;
    this.log = join(this.#folder, 'log');
    this.#commands = commands;
    this.#timeMs = timeMs;
    this.#descriptor = openSync(this.log, 'a+');
  }

  get msLeft(): number {
    return this.#began + this.#timeMs - Date.now();
  }

  /** Moves the end of the time to so long after its start. */
  allow(timeMs: number): void {
    this.#timeMs = timeMs;
  }

  /** A number that tells one run's lines in the log from another's. */
  nextRun(): number {
    return ++this.#runs;
  }

  async run(tree: string, options: ObserveOptions): Promise<{ runs: ObservedRun[]; hits: Hit[] }> {
    const staged = await this.#stage(tree);
    const runs: ObservedRun[] = [];
    for (const command of staged.commands) {
      const timeoutMs = Math.min(options.timeoutMs ?? Infinity, this.msLeft);
      if (timeoutMs <= 0) throw new Unmeasured(OUT_OF_TIME);
      const terms = { results: this.trial.policy.results, writable: [this.#folder], testsOnly: true };
      // Each run has a temporary folder of its own, so what Jest and Node compiled would be lost.
      const caches = { AGY_GATE_CACHE: join(this.#folder, 'jest'), NODE_COMPILE_CACHE: join(this.#folder, 'node') };
      // To print a backtrace takes Rust longer than a round does.
      const env = { ...caches, RUST_BACKTRACE: '0', ...options.env };
      runs.push(await observe(staged.stage, command, { ...options, ...terms, env, timeoutMs }));
    }
    // What the others build stays built, since probes are switched at run time.
    staged.commands = this.#commands.tests;
    return { runs, hits: this.#newHits() };
  }

  close(): void {
    closeSync(this.#descriptor);
    removeTree(this.#folder);
  }

  async #stage(tree: string): Promise<{ stage: Stage; commands: string[] }> {
    if (this.#staged?.tree === tree) return this.#staged;
    if (this.msLeft <= 0) throw new Unmeasured(OUT_OF_TIME);
    this.#staged = undefined;
    const stage = await this.trial.runner.stage(tree, 'probing', { warm: true, installOf: this.trial.tree });
    if (!stage.sandboxed) throw new Unmeasured('probes run only in the sandbox');
    if (stage.faults.length > 0) throw new Unmeasured('setup fails on the instrumented copy');
    this.#staged = { tree, stage, commands: this.#commands.all };
    return this.#staged;
  }

  #newHits(): Hit[] {
    const length = fstatSync(this.#descriptor).size - this.#read;
    if (length < 0 || length > LONGEST_LOG) throw new Unmeasured('the record of what ran is too long or was cut');
    const bytes = Buffer.alloc(length);
    this.#read += readSync(this.#descriptor, bytes, 0, length, this.#read);
    return bytes
      .toString()
      .split('\n')
      .slice(0, -1)
      .map((line) => {
        const [run, event = '', file = '', ...name] = line.split('\t');
        return { run: Number(run), event, file, name: name.join('\t') };
      });
  }
}
