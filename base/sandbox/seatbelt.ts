import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import type { Network, Rule } from './policy.ts';

export interface Profile {
  rules: Rule[];
  network: Network;
  /** Ports on which the user's services listen. Seatbelt has no private loopback, so these are closed one by one. */
  closedPorts: number[];
  /** The user's temporary folder, in which some system tools write whatever `TMPDIR` says. */
  systemTemp: string;
}

/** In a Seatbelt profile the last matching rule wins. Paths go in as parameters, so none needs escaping. */
export function seatbeltCommand({ rules, network, closedPorts, systemTemp }: Profile): string[] {
  const parents = [...new Set(rules.flatMap(({ path, access }) => (access === 'write' ? foldersAbove(path) : [])))];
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
    '(deny user-preference-write)',
    // The Keychain and the clipboard. trustd, which checks certificates, stays.
    `(deny mach-lookup ${CLOSED_SERVICES.map((name) => `(global-name "${name}")`).join(' ')})`,
    '(deny network*)',
    '(allow network-bind network-inbound (local ip "*:*"))',
    `(allow network-outbound (remote ip "${network === true ? '*' : 'localhost'}:*"))`,
    ...(network === true ? ['(allow network-outbound (literal "/private/var/run/mDNSResponder"))'] : []),
    ...closedPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
    ...rules.map(fileRule),
    '(allow file-read-data file-write* (prefix (param "MKTEMP")) (prefix (param "XCRUN")))',
    // Bun lists each folder above the one that it runs in.
    ...parents.map((_, index) => `(allow file-read-data (literal (param "A${index}")))`),
    // Rules go by path, so a folder that could be renamed would take its read-only files out from under them.
    ...rules.flatMap(({ access }, index) =>
      access === 'write' ? `(deny file-write-unlink (literal (param "P${index}")))` : [],
    ),
  ];
  const parameters = [
    ...[`MKTEMP=${systemTemp}/tmp.`, `XCRUN=${systemTemp}/xcrun_db`],
    ...rules.map(({ path }, index) => `P${index}=${path}`),
    ...parents.map((path, index) => `A${index}=${path}`),
  ];
  return ['/usr/bin/sandbox-exec', '-p', profile.join('\n'), ...parameters.flatMap((each) => ['-D', each]), '--'];
}

const CLOSED_SERVICES = [
  ...['com.apple.SecurityServer', 'com.apple.securityd', 'com.apple.securityd.xpc', 'com.apple.secd'],
  'com.apple.pasteboard.1',
];

function fileRule({ access }: Rule, index: number): string {
  const path = `(subpath (param "P${index}"))`;
  if (access === 'write') return `(allow file-read-data file-write* network* ${path})`;
  if (access === 'read') return `(allow file-read-data ${path}) (deny file-write* ${path})`;
  // Metadata stays readable, or nothing could resolve a path to the worktree through the hidden folders above it.
  return `(deny file-read-data file-write* ${path})`;
}

function foldersAbove(path: string): string[] {
  return path === '/' ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

/** The ports of TCP listeners, and of UDP sockets that take packets from anyone. */
export function listeningPorts(
  table = execFileSync('/usr/sbin/netstat', ['-an'], { encoding: 'utf8', maxBuffer: Infinity }),
): number[] {
  const servers = table.matchAll(/^(?:tcp.*\.(\d+) +\S+ +LISTEN\b|udp.*\.(\d+) +\*\.\*)/gm);
  return [...new Set([...servers].map(([, tcp, udp]) => Number(tcp ?? udp)))];
}
