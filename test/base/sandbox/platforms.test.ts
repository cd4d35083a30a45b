import { execa } from 'execa';
import { expect, test } from 'vitest';
import { withProxy } from '../../../base/sandbox/network/bridge.ts';
import { linuxFix } from '../../../base/sandbox/probe.ts';
import { listeningPorts, seatbeltCommand } from '../../../base/sandbox/seatbelt.ts';
import { listener } from './support.ts';

test.each([
  [false, { '/etc/os-release': 'ID=linuxmint\nID_LIKE="ubuntu debian"' }, 'apt-get install bubblewrap'],
  [false, { '/etc/os-release': 'ID=fedora' }, 'dnf install bubblewrap'],
  [true, { '/proc/sys/kernel/apparmor_restrict_unprivileged_userns': '1\n' }, 'bwrap-userns-restrict'],
  [true, { '/proc/sys/user/max_user_namespaces': '0\n' }, 'sysctl user.max_user_namespaces='],
  [true, { '/etc/os-release': 'ID=fedora' }, 'a container'],
])('with bubblewrap installed %s and %j, the advice is %s', (installed, files: Record<string, string>, advice) => {
  expect(linuxFix(installed, (path) => files[path] ?? '')).toContain(advice);
});

const NETSTAT = `tcp4 0 0 127.0.0.1.6379 *.* LISTEN
tcp46 0 0 *.5432 *.* LISTEN
tcp4 0 0 10.0.0.2.50000 1.1.1.1.443 ESTABLISHED
udp4 0 0 127.0.0.1.8125 *.*
udp4 0 0 10.0.0.2.50001 1.1.1.1.443
udp4 0 0 *.* *.*`;

test("Seatbelt opens only the loopback, less the ports of the user's services, and takes paths as data", () => {
  const rules = [{ path: '/Users/a "b"/work', access: 'write' as const, isFolder: true }];
  const closedPorts = listeningPorts(NETSTAT);
  const command = seatbeltCommand({ rules, network: 'internet', closedPorts, systemTemp: '/T' });
  const profile = command[2] ?? '';
  expect(
    profile.match(/(allow|deny) network-outbound \(remote ip "[^"]*"/g)?.map((rule) => rule.replace(/ .* /, ' ')),
  ).toEqual(['allow "localhost:*"', 'deny "localhost:6379"', 'deny "localhost:5432"', 'deny "localhost:8125"']);
  expect(profile).not.toContain('/Users');
  expect(command).toEqual(expect.arrayContaining(['P0=/Users/a "b"/work', 'A0=/Users/a "b"']));
});

test('on a shared loopback the proxy leads to a configured server and no other, and ends with the command', async () => {
  const [registry, other] = [await listener(), await listener()];
  const fetchAll = (env: NodeJS.ProcessEnv) =>
    execa('curl', ['-sS', '--noproxy', '', registry.url, other.url], { env, extendEnv: false, reject: false });
  const { env, stdout } = await withProxy(
    { argv: ['curl'], env: { PATH: process.env.PATH } },
    [registry.url],
    async ({ env }) => ({
      ...(await fetchAll(env)),
      env,
    }),
  );
  expect(stdout).toMatch(/^reached.* is on this machine/);
  expect((await fetchAll(env)).failed).toBe(true);
  expect([registry.requests.length, other.requests.length]).toEqual([1, 0]);
});
