import { gitFoldersOf, type Repository } from '../base/git/repository.ts';
import { Globs } from '../base/globs.ts';
import { runShell } from '../base/process/shell.ts';
import type { SandboxPolicy } from '../base/sandbox/policy.ts';
import type { Runner, Stage } from './runner.ts';
import type { Checkout } from './snapshot/checkout.ts';
import { mutationsSince } from './snapshot/mutations.ts';
import type { Snapshot } from './snapshot/snapshot.ts';
import { type readStaged, stagedSince } from './snapshot/staged.ts';
import { DEFAULT_VERIFY_TIMEOUT_MS } from './verification.ts';

export interface Standing {
  repository: Repository;
  checkout: Checkout;
  /** The files and the index as they were inspected. */
  snapshot: Snapshot;
  staged: Awaited<ReturnType<typeof readStaged>>;
  results?: string[];
  sandbox?: boolean;
  verifyTimeoutMs?: number;
  signal?: AbortSignal;
  onVerifier?: (command: string) => void;
}

/** Runs somebody else's checkout as it stands. It is not ours to set to another tree. */
export function standingRunner(standing: Standing): Runner {
  const { repository, checkout, snapshot, staged, signal, verifyTimeoutMs = DEFAULT_VERIFY_TIMEOUT_MS } = standing;
  const { root, gitDir, commonDir } = repository;
  const reports = new Globs(standing.results ?? []);
  const confinement = (writable: string[], passEnv: string[]): SandboxPolicy => ({
    writable: [root, ...writable],
    readable: [`${root}/.git`, gitDir, ...gitFoldersOf(commonDir)],
    network: false,
    lfsStore: `${commonDir}/lfs`,
    passEnv,
  });
  const stage: Stage = {
    root,
    env: process.env,
    sandboxed: standing.sandbox ?? false,
    faults: [],
    run: (command, { env = {}, writable = [], timeoutMs = verifyTimeoutMs, ...options } = {}) => {
      standing.onVerifier?.(command);
      const sandbox = standing.sandbox ? confinement(writable, Object.keys(env)) : undefined;
      return runShell(command, { ...options, cwd: root, env: { ...process.env, ...env }, timeoutMs, signal, sandbox });
    },
    mutations: async () => {
      const files = (await mutationsSince(snapshot, checkout, new Set(snapshot.unlisted))).filter(
        (path) => !(path.endsWith('.xml') && reports.matches(path)),
      );
      return (await stagedSince(repository, checkout.tree, staged)) ? [...files, '.git'] : files;
    },
  };
  return { stage: async () => stage };
}
