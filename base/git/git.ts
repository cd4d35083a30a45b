import { type ExecFileException, execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { type Failure, prerequisiteError } from '../outcome.ts';
import { gitEnvironment } from './environment.ts';
import { bytesOfText, textOfBytes } from './path-bytes.ts';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** Exit codes besides 0 that are answers rather than errors. */
  answers?: number[];
  /** Stops git once it has written this many bytes, and gives those. */
  firstBytes?: number;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
}

const OUTPUT_LIMIT_BYTES = 2 ** 30;
const TIME_LIMIT_MS = 10 * 60_000;

/** git, in a fixed folder and the hardened environment. It is on the path of `check`, which cannot afford to load execa. */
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

  run(args: string[], options: GitOptions = {}): Promise<GitResult> {
    const { input, answers = [], firstBytes, signal, timeoutMs: timeout = TIME_LIMIT_MS } = options;
    const env = gitEnvironment({ ...this.#env, ...options.env });
    const limits = { timeout, signal, maxBuffer: firstBytes ?? OUTPUT_LIMIT_BYTES, killSignal: 'SIGKILL' } as const;
    return new Promise((resolve, reject) => {
      const child = execFile(
        'git',
        args,
        { cwd: this.cwd, env, encoding: 'buffer', ...limits },
        (error, stdout, stderr) => {
          if (firstBytes && error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
            return resolve({ exitCode: 0, stdout });
          const exitCode = error ? answers.find((answer) => answer === error.code) : 0;
          if (error && exitCode === undefined) reject(this.#failure(args, error, stderr.toString().trim()));
          else resolve({ exitCode: exitCode ?? 0, stdout });
        },
      );
      child.stdin?.on('error', () => {}); // git's own exit says why it stopped reading.
      child.stdin?.end(typeof input === 'string' ? bytesOfText(input) : input);
    });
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

  #failure(args: string[], error: ExecFileException, stderr: string): Error {
    if (error.code === 'ENOENT' && existsSync(this.cwd)) {
      return prerequisiteError('git_missing', 'git was not found on PATH. Install git 2.39 or later.');
    }
    const explained = explainedFailure(stderr);
    if (explained) return explained;
    const command = args.find((argument) => /^[a-z][a-z-]+$/.test(argument));
    const cause = error.killed ? 'it gave no answer in time' : stderr || (error.signal ?? error.code);
    return new Error(`git ${command} failed in ${this.cwd}: ${cause}`);
  }
}

/** The failures of git that have a known cure. */
export function explainedFailure(stderr: string): Failure | undefined {
  if (/git-lfs.*not found|'lfs' is not a git command/.test(stderr)) return lfsMissing();
  if (/cannot read object|unable to read (sha1 file|tree)/.test(stderr)) {
    const fix = 'If this is a partial clone, run `git fetch --refetch --no-filter` first.';
    return prerequisiteError(
      'objects_missing',
      `The repository lacks objects that are needed. ${fix}\n${stderr.slice(0, 300)}`,
    );
  }
  return undefined;
}

export function nulTerminated(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

export function lfsMissing(): Failure {
  return prerequisiteError('lfs_missing', 'This repository uses Git LFS. Install git-lfs, then run `git lfs install`.');
}
