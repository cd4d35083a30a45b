import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode } from '../../base/files.ts';
import { findRoot } from '../../base/git/repository.ts';
import { prerequisiteError } from '../../base/outcome.ts';
import { stateHome } from '../state/folders.ts';

const WRITE_TO_GIT = ['run', 'fleet', 'judge', 'recheck', 'approve', 'land'];

/**
 * Refuses at once inside an agent's sandbox, where a job would fail later and obscurely. It asks the disk, because
 * Codex's variables stay set for a command that the user has exempted.
 */
export function requireRoomFor(command: string, repo = '.'): void {
  const root = WRITE_TO_GIT.includes(command) ? findRoot(repo) : undefined;
  const needs = [
    ...(root === undefined ? [] : [{ path: join(root, '.git'), use: "a job's branch and worktree" }]),
    { path: stateHome(), use: "agy-gate's jobs" },
  ];
  const blocked = needs.filter(({ path }) => isReadOnly(path));
  if (blocked.length === 0) return;
  const causes = blocked.map(({ path, use }) => `${path} (for ${use})`).join(' and ');
  throw prerequisiteError('host_sandbox', `Cannot write ${causes}. ${isUnderCodex() ? CODEX_ADVICE : OTHER_ADVICE}`);
}

const CODEX_ADVICE =
  "This is Codex's sandbox, which keeps .git read-only and forbids the nested sandbox that jobs run in. Use the agy-gate MCP tools, which run outside it; `agy-gate install codex`, in a terminal, adds them. Or ask the user to approve running this command outside the sandbox.";
const OTHER_ADVICE =
  "If this is an agent's sandbox, use the tools of `agy-gate mcp`, which run outside it. Otherwise make the folder writable; AGY_GATE_HOME moves the one for jobs.";

function isUnderCodex(): boolean {
  return ['CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_THREAD_ID'].some((name) => process.env[name]);
}

/** Seatbelt answers EPERM and bubblewrap EROFS. A mere lack of permission is left to say so where it matters. */
function isReadOnly(path: string): boolean {
  if (!existsSync(path)) return isReadOnly(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return false;
  } catch (error) {
    return hasCode(error, 'EROFS', 'EPERM');
  }
}
