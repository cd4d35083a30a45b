import type { Confinement, Rule } from './policy.ts';

/** In a Seatbelt profile the last matching rule wins. Paths go in as parameters, so none needs escaping. */
export function seatbeltCommand({ rules, network }: Confinement): string[] {
  const profile = [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    '(allow file-write* (literal "/dev/null" "/dev/zero" "/dev/tty" "/dev/ptmx" "/dev/dtracehelper"))',
    '(allow file-write* (regex #"^/dev/(fd/|ttys)"))',
    '(deny signal)',
    '(allow signal (target same-sandbox))',
    // Each of these would start a program outside the sandbox.
    '(deny appleevent-send lsopen job-creation)',
    '(deny network*)',
    ...(network ? OPEN_NETWORK : LOOPBACK_ONLY),
    ...rules.map(fileRule),
    // Rules go by path, so a folder that could be renamed would take its read-only files out from under them.
    ...rules.flatMap(({ access }, index) =>
      access === 'write' ? `(deny file-write-unlink (literal (param "P${index}")))` : [],
    ),
  ];
  const parameters = rules.flatMap(({ path }, index) => ['-D', `P${index}=${path}`]);
  return ['/usr/bin/sandbox-exec', '-p', profile.join('\n'), ...parameters, '--'];
}

const OPEN_NETWORK = [
  '(allow network* (local ip) (remote ip))',
  '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
];

const LOOPBACK_ONLY = [
  '(allow network-bind network-inbound (local ip "localhost:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
  '(deny mach-lookup (global-name "com.apple.SecurityServer"))',
];

function fileRule({ access }: Rule, index: number): string {
  const path = `(subpath (param "P${index}"))`;
  if (access === 'write') return `(allow file-read-data file-write* network* ${path})`;
  if (access === 'read') return `(allow file-read-data ${path}) (deny file-write* ${path})`;
  // Metadata stays readable, or nothing could resolve a path to the worktree through the hidden folders above it.
  return `(deny file-read-data file-write* ${path})`;
}
