import { readFileSync } from 'node:fs';
import { unlessMissing } from '../files.ts';
import { prerequisiteError } from '../outcome.ts';
import { runShell, succeeded } from '../process/shell.ts';
import { ISOLATION } from './isolation.ts';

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
  const confinement =
    process.platform === 'linux' ? { wrapper: ISOLATION } : { sandbox: { writable: [], network: false } };
  const run = await runShell('true', { cwd: '/', timeoutMs: 30_000, ...confinement });
  if (succeeded(run)) return;
  const cause = run.output.trim().split('\n').at(-1) || `exit ${run.exit}`;
  throw prerequisiteError('sandbox_unavailable', `No sandbox can start here (${cause}). ${fixFor(run.exit)}`);
}

function fixFor(exit: number): string {
  if (exit !== 127 && (process.env.CODEX_SANDBOX || process.env.CODEX_SANDBOX_NETWORK_DISABLED)) {
    return "Codex's sandbox forbids a nested one and keeps .git read-only: use the agy-gate MCP tools (`agy-gate install codex`).";
  }
  if (process.platform === 'darwin') return 'Run outside any other sandbox, or pass --sandbox off.';
  const read = (path: string): string => unlessMissing(() => readFileSync(path, 'utf8')) ?? '';
  return `${linuxFix(exit !== 127, read)} Or pass --sandbox off.`;
}

const INSTALLERS: [RegExp, string][] = [
  [/debian|ubuntu/, 'apt-get install'],
  [/fedora|rhel|centos/, 'dnf install'],
  [/suse/, 'zypper install'],
  [/arch/, 'pacman -S'],
  [/alpine/, 'apk add'],
];

const APPARMOR_FIX =
  'AppArmor restricts user namespaces. Allow them for bubblewrap alone: `sudo apt-get install apparmor-profiles && ' +
  'sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && ' +
  'sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`.';

/** The cure for this distribution and kernel. `read` gives a system file's text, or nothing. */
export function linuxFix(isInstalled: boolean, read: (path: string) => string): string {
  const setting = (name: string): string => read(`/proc/sys/${name.replace('.', '/')}`).trim();
  const isRestricted = setting('kernel.apparmor_restrict_unprivileged_userns') === '1';
  if (!isInstalled) {
    const family =
      read('/etc/os-release')
        .match(/^ID(_LIKE)?=.*/gm)
        ?.join(' ') ?? '';
    const installer = INSTALLERS.find(([pattern]) => pattern.test(family))?.[1];
    return installer ? `Install bubblewrap: \`sudo ${installer} bubblewrap\`.` : 'Install bubblewrap.';
  }
  if (isRestricted) return APPARMOR_FIX;
  for (const [name, value] of [
    ['kernel.unprivileged_userns_clone', 1],
    ['user.max_user_namespaces', 15000],
  ] as const) {
    if (setting(name) === '0') return `User namespaces are switched off: \`sudo sysctl ${name}=${value}\`.`;
  }
  return 'bubblewrap needs unprivileged user namespaces, which a container or an outer sandbox may forbid.';
}
