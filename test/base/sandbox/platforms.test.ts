import { expect, test } from 'vitest';
import { linuxFix } from '../../../base/sandbox/probe.ts';
import { listeningPorts, seatbeltCommand } from '../../../base/sandbox/seatbelt.ts';

test.each([
  [false, { '/etc/os-release': 'ID=linuxmint\nID_LIKE="ubuntu debian"' }, 'apt-get install bubblewrap'],
  [false, { '/etc/os-release': 'ID=fedora' }, 'dnf install bubblewrap'],
  [true, { '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n' }, 'bwrap-userns-restrict'],
  [true, { '/proc/sys/user/max_user_namespaces': '0\n' }, 'sysctl user.max_user_namespaces='],
  [true, { '/etc/os-release': 'ID=fedora' }, 'a container'],
])('with bubblewrap installed %s and %j, the advice is %s', (installed, files: Record<string, string>, advice) => {
  expect(linuxFix(installed, (path) => files[path] ?? '')).toContain(advice);
});

test("Seatbelt closes the ports of the user's services after it opens the network, and takes paths as data", () => {
  const table =
    'tcp4 0 0 127.0.0.1.6379 *.* LISTEN\ntcp46 0 0 *.5432 *.* LISTEN\ntcp4 0 0 10.0.0.2.50000 1.1.1.1.443 ESTABLISHED';
  const rules = [{ path: '/Users/a "b"/work', access: 'write' as const, isFolder: true }];
  const command = seatbeltCommand({ rules, network: 'internet', closedPorts: listeningPorts(table), systemTemp: '/T' });
  const profile = command[2] ?? '';
  expect(
    profile.match(/(allow|deny) network-outbound \(remote ip "[^"]*"/g)?.map((rule) => rule.replace(/ .* /, ' ')),
  ).toEqual(['allow "*:*"', 'deny "localhost:6379"', 'deny "localhost:5432"']);
  expect(profile).not.toContain('/Users');
  expect(command).toEqual(expect.arrayContaining(['P0=/Users/a "b"/work', 'A0=/Users/a "b"']));
});
