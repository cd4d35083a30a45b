import { execa } from 'execa';
import { type Failure, prerequisiteError } from '../outcome.ts';
import { gitEnvironment } from './environment.ts';
import { bytesOfText, textOfBytes } from './path-bytes.ts';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** Exit codes besides 0 that are answers rather than errors. */
  answers?: number[];
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
}

const OUTPUT_LIMIT_BYTES = 2 ** 30;
const TIME_LIMIT_MS = 10 * 60_000;

/** git, in a fixed folder and the hardened environment. */
export class Git {
  readonly cwd: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(cwd: string, env: NodeJS.ProcessEnv = {}) {
    this.cwd = cwd;
    this.#env = env;
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.cwd, { ...this.#env, ...env });
  }

  async run(args: string[], options: GitOptions = {}): Promise<GitResult> {
    const { input, timeoutMs = TIME_LIMIT_MS } = options;
    const result = await execa('git', args, {
      cwd: this.cwd,
      env: gitEnvironment({ ...this.#env, ...options.env }),
      extendEnv: false,
      ...(input === undefined
        ? { stdin: 'ignore' }
        : { input: typeof input === 'string' ? bytesOfText(input) : input }),
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: OUTPUT_LIMIT_BYTES,
      timeout: timeoutMs,
      cancelSignal: options.signal,
      killSignal: 'SIGKILL',
      cleanup: false,
      reject: false,
    });
    const { exitCode, stdout } = result;
    if (exitCode !== undefined && !result.isMaxBuffer && (exitCode === 0 || options.answers?.includes(exitCode))) {
      return { exitCode, stdout: Buffer.from(stdout.buffer, stdout.byteOffset, stdout.length) };
    }
    if (result.code === 'ENOENT' && result.originalMessage?.includes('spawn git')) {
      throw prerequisiteError('git_missing', 'git was not found on PATH. Install git 2.39 or later.');
    }
    const cause = result.timedOut ? `no answer in ${timeoutMs / 1000} s` : Buffer.from(result.stderr ?? '').toString();
    if (/git-lfs.*not found|'lfs' is not a git command/.test(cause)) throw lfsMissing();
    throw new Error(`git ${args[0]} failed in ${this.cwd}: ${cause.trim() || result.shortMessage}`);
  }

  /** The output without its final newline. */
  async text(args: string[], options?: GitOptions): Promise<string> {
    return textOfBytes((await this.run(args, options)).stdout).replace(/\n$/, '');
  }

  /** The fields of a command run with `-z`. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    return textOfBytes((await this.run(args, options)).stdout)
      .split('\0')
      .slice(0, -1);
  }
}

export function nulTerminated(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

export function lfsMissing(): Failure {
  return prerequisiteError('lfs_missing', 'This repository uses Git LFS. Install git-lfs, then run `git lfs install`.');
}
