import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageFile } from '../../base/package.ts';
import { runProcess } from '../../base/process/run.ts';
import type { Script } from '../../simulator/script.ts';

export const SIMULATOR = packageFile('dist/simulator/agy.cjs');
export const CLEAN_PATH = [...new Set(['/usr/bin', '/bin', dirname(process.execPath)])].join(':');

const TIME = '/usr/bin/time';
const TIME_LIMIT_MS = 15 * 60_000;

export interface Sample {
  ms: number;
  /** The peak resident size of the largest process, where the system can tell. */
  bytes?: number;
}

export interface Finished extends Sample {
  exit: number;
  stdout: string;
  stderr: string;
}

/** As a new user's: an empty home, no jobs, a scripted agy, and none of our own environment. */
export class Machine {
  readonly folder: string;
  readonly env: Record<'PATH' | 'HOME' | 'AGY_GATE_HOME' | 'AGY_SIMULATOR', string> & Record<string, string>;
  readonly #signal?: AbortSignal;
  readonly #usage: string;

  constructor(parent: string, signal?: AbortSignal) {
    this.folder = mkdtempSync(join(parent, 'machine-'));
    this.#signal = signal;
    this.#usage = join(this.folder, 'usage');
    for (const name of ['home', 'tmp']) mkdirSync(join(this.folder, name));
    this.env = {
      PATH: CLEAN_PATH,
      HOME: join(this.folder, 'home'),
      TMPDIR: join(this.folder, 'tmp'),
      GIT_CONFIG_NOSYSTEM: '1',
      AGY_GATE_HOME: join(this.folder, 'state'),
      AGY_BIN: SIMULATOR,
      AGY_SIMULATOR: join(this.folder, 'script.json'),
    };
    this.script({});
  }

  script(script: Script): void {
    writeFileSync(this.env.AGY_SIMULATOR, JSON.stringify(script));
  }

  /** Writes a document for a command to read, and gives its path. */
  write(name: string, document: object): string {
    const path = join(this.folder, name);
    writeFileSync(path, JSON.stringify(document));
    return path;
  }

  /** Times a whole process, from its start to its exit. */
  async run(argv: readonly string[], cwd = this.folder): Promise<Finished> {
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    const { exitCode, durationMs } = await runProcess({
      argv: this.metered(argv),
      cwd,
      env: this.env,
      signal: this.#signal,
      timeoutMs: TIME_LIMIT_MS,
      onStdout: (chunk) => stdout.push(chunk),
      onStderr: (chunk) => stderr.push(chunk),
    });
    this.#signal?.throwIfAborted();
    const output = { stdout: String(Buffer.concat(stdout)), stderr: String(Buffer.concat(stderr)) };
    return { exit: exitCode, ms: durationMs, bytes: this.peakBytes(), ...output };
  }

  /** The command line that also records its peak memory, for `peakBytes`. */
  metered(argv: readonly string[]): string[] {
    rmSync(this.#usage, { force: true });
    const flag = process.platform === 'darwin' ? '-l' : '-v';
    return existsSync(TIME) ? [TIME, flag, '-o', this.#usage, ...argv] : [...argv];
  }

  peakBytes(): number | undefined {
    const usage = existsSync(this.#usage) ? readFileSync(this.#usage, 'utf8') : '';
    const [, gnuKilobytes, bsdBytes] = /set size \(kbytes\): (\d+)|(\d+) +maximum resident/.exec(usage) ?? [];
    return Number(gnuKilobytes) * 1024 || Number(bsdBytes) || undefined;
  }
}
