import { prerequisiteError } from '../outcome.ts';
import { runShell, succeeded } from '../process/shell.ts';

export const SANDBOX_NAME = process.platform === 'darwin' ? 'seatbelt' : 'bubblewrap';

let started: Promise<void> | undefined;

/** Throws exit 2 with the fix when no sandbox can start here. Once one has started, it does not try again. */
export function requireSandbox(): Promise<void> {
  started ??= startSandbox().catch((error: unknown) => {
    started = undefined;
    throw error;
  });
  return started;
}

async function startSandbox(): Promise<void> {
  const run = await runShell('true', { cwd: '/', timeoutMs: 30_000, sandbox: { writable: [], network: false } });
  if (succeeded(run)) return;
  const cause = run.output.trim().split('\n').at(-1) || `exit ${run.exit}`;
  throw prerequisiteError('sandbox_unavailable', `No sandbox can start here (${cause}). ${fixFor(run.exit)}`);
}

function fixFor(exit: number): string {
  if (exit === 127) return 'Install bubblewrap (`sudo apt-get install bubblewrap`), or pass --sandbox off.';
  if (process.env.CODEX_SANDBOX || process.env.CODEX_SANDBOX_NETWORK_DISABLED) {
    return "Codex's sandbox forbids a nested one and keeps .git read-only: use the agy-gate MCP tools (`agy-gate install codex`).";
  }
  return process.platform === 'darwin'
    ? 'Run outside any other sandbox, or pass --sandbox off.'
    : 'Allow unprivileged user namespaces (on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`), or pass --sandbox off.';
}
